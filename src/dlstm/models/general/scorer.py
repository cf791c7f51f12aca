"""A `general` model folder behind `dlstm.load`."""

from collections.abc import Sequence
from pathlib import Path

from dlstm.models.folder import HEAD
from dlstm.models.general.block import Block
from dlstm.models.general.labels import EntailmentLabeller
from dlstm.models.general.model import Relatedness
from dlstm.models.language.words import Language
from dlstm.models.scorer import Scorer
from dlstm.support.arrays import Array
from dlstm.text.pairs import Texts


class GeneralScorer(Scorer):
    cheap_pairs = 30_000
    search_weights = (1.0, 0.5)
    cosine_leeway = 0.05  # the cosine is part of this model's score, so the two stay close
    language: Language

    def __init__(self, folder: Path, language_folder: Path | None = None) -> None:
        self.language = Language(language_folder or folder)
        self._relatedness = Relatedness.load(folder, self.language)
        self._labeller = EntailmentLabeller.load(folder / HEAD) if (folder / HEAD).is_dir() else None
        self.dimension, self.has_entailment = self._relatedness.lstm.dimension, self._labeller is not None

    def judge(self, texts: Texts, with_entailment: bool) -> tuple[Array, list[str] | None]:
        evidence, labeller = self._relatedness.remembered_evidence(texts), self._labeller
        labels = labeller.predict(self.language, texts, evidence) if with_entailment and labeller else None
        return evidence[:, 0], labels

    def encode(self, texts: Sequence[str]) -> Array:
        return self._relatedness.lstm.vectors(Block.of_sentences(self.language, texts))

    def positions(self, texts: Sequence[str]) -> Array:
        return Block.of_sentences(self.language, texts).mean_directions()

    def forget(self) -> None:
        self._relatedness.recent.clear()
        super().forget()

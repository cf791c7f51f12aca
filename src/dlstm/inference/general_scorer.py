"""A `general` model folder behind `dlstm.load`."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from dlstm.general.block import Block
from dlstm.general.foreign import is_foreign
from dlstm.general.model import LABELLER, Relatedness, Texts, contrasts
from dlstm.general.words import Language
from dlstm.support.arrays import Array

if TYPE_CHECKING:
    from dlstm.general.entailment import Labeller


class GeneralScorer:
    cheap_pairs = 30_000
    reader = None

    def __init__(self, folder: Path, language_folder: Path | None = None) -> None:
        self._folder, self._language = folder, Language(language_folder or folder)
        self._relatedness = Relatedness.load(folder, self._language)
        self.dimension, self.has_entailment = self._relatedness.lstm.dimension, (folder / LABELLER).is_dir()

    def judge(self, texts: Texts, with_entailment: bool) -> tuple[Array, list[str] | None]:
        evidence = self._relatedness.evidence(texts)
        labels = (
            self._labeller.predict(contrasts(self._language, texts), evidence)
            if with_entailment and self.has_entailment
            else None
        )
        return evidence[:, 0], labels

    def encode(self, texts: Sequence[str]) -> Array:
        return self._relatedness.lstm.vectors(Block.of_sentences(self._language, texts))

    def points(self, texts: Sequence[str]) -> Array:
        return Block.of_sentences(self._language, texts).mean_directions()

    def can_read(self, texts: Sequence[str]) -> list[bool]:
        return [not is_foreign(self._language.read(text)) for text in texts]

    def forget(self) -> None:
        self._language.word.cache_clear()
        self._language.split.cache_clear()

    @functools.cached_property
    def _labeller(self) -> "Labeller":
        from dlstm.general.entailment import Labeller  # it brings SciPy, which scores do without

        return Labeller.load(self._folder / LABELLER)

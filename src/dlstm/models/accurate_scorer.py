"""An `accurate` model folder behind `dlstm.load`. It takes its words from the folder `general` beside it."""

from collections.abc import Sequence
from pathlib import Path

from dlstm.corpora.pairs import Texts
from dlstm.models.borrowed import downloading, language_folder
from dlstm.models.general_scorer import GeneralScorer
from dlstm.models.trust import Trust
from dlstm.support.arrays import Array
from dlstm.support.records import read_json
from dlstm.text.normalise import spelled_out
from dlstm.transformer import accurate
from dlstm.transformer.signals import load_judge, load_sentence_encoder, signals


class AccurateScorer(GeneralScorer):
    cheap_pairs = 150

    def __init__(self, folder: Path, device: str, trust: Trust) -> None:
        self._setup = accurate.Setup(**read_json(folder / accurate.SETUP))
        trust.check_pretrained(self._setup.encoder)
        trust.check_pretrained(self._setup.nli)
        super().__init__(folder, language_folder(folder, self._setup.language, trust))
        self.has_entailment = True
        with downloading():
            self._encoder = load_sentence_encoder(self._setup.encoder, device)
            self._nli = load_judge(self._setup.nli, device)

    def judge(self, texts: Texts, with_entailment: bool) -> tuple[Array, list[str] | None]:
        plain = [(spelled_out(first), spelled_out(second)) for first, second in texts]
        scores, labels = accurate.judge(
            self._relatedness, self._setup, texts, signals(self._encoder, self._nli, plain)
        )
        return scores, labels if with_entailment else None

    def positions(self, texts: Sequence[str]) -> Array:
        return self._encoder.vectors(list(map(spelled_out, texts)))

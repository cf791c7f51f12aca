"""A folder of the kind `accurate`, of formats 2 and 3: `general` with two transformers as further inputs."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from dlstm.models.folder import GENERAL
from dlstm.models.general.scorer import GeneralScorer
from dlstm.models.scorer import Scorer
from dlstm.models.trust import Trust, downloading, lending_folder
from dlstm.pretrained.judges import cosines, load_judge, load_sentence_encoder, nli_labels
from dlstm.support.arrays import Array
from dlstm.support.records import read_json
from dlstm.text.normalise import spelled_out
from dlstm.text.pairs import Texts

SETUP = "accurate.json"


class Setup(BaseModel):
    encoder: str
    nli: str
    contradiction_cosine: float
    language: dict[str, str]  # the checksums of the files that it shares with `general`


class AccurateScorer(GeneralScorer):
    cheap_pairs, has_encoder = 150, True
    search_weights, cosine_leeway = Scorer.search_weights, Scorer.cosine_leeway

    def __init__(self, folder: Path, device: str, trust: Trust) -> None:
        self._setup = Setup(**read_json(folder / SETUP))
        trust.check_pretrained(self._setup.encoder)
        trust.check_pretrained(self._setup.nli)
        super().__init__(folder, lending_folder(folder, GENERAL, self._setup.language, trust))
        self.has_entailment = True
        with downloading():
            self._encoder = load_sentence_encoder(self._setup.encoder, device)
            self._nli = load_judge(self._setup.nli, device)

    def judge(self, texts: Texts, with_entailment: bool) -> tuple[Array, list[str] | None]:
        plain = [(spelled_out(first), spelled_out(second)) for first, second in texts]
        cosine = cosines(self._encoder.vectors, plain).astype(float)
        both_ways = self._nli.log_probabilities([*plain, *((second, first) for first, second in plain)])
        forth, back = np.split(both_ways.astype(float), 2)
        low, high = np.minimum(forth, back), np.maximum(forth, back)
        # Near ±1, and the same in either order.
        extras = [6 * cosine - 4, 4 * cosine**3 - 2, low / 2 + 1.5, high / 2 + 1.5, np.exp(low), np.exp(high)]
        scores = self._relatedness.evidence(texts, np.column_stack(extras))[:, 0]
        return scores, nli_labels(
            forth, cosine, self._setup.contradiction_cosine
        ) if with_entailment else None

    def positions(self, texts: Sequence[str]) -> Array:
        return self._encoder.vectors(list(map(spelled_out, texts)))

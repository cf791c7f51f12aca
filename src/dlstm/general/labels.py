"""Labels that are learned from a pair's differences, and from what a model of relatedness makes of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from dlstm.corpora.pairs import ENTAILMENT, NEUTRAL, Pair, Texts, gold_labels, texts_of
from dlstm.general.contrast import Contrast, contrasts
from dlstm.general.differences import differences, with_kinds
from dlstm.general.words import Language
from dlstm.learning.lexicon import Lexicon
from dlstm.learning.stacker import Stacker
from dlstm.learning.trees import narrowed
from dlstm.support.arrays import Array
from dlstm.support.params import GeneralEntailmentSettings

LEAST_WEIGHT = 0.02  # a word with less is left out, to keep the package small


@dataclass(frozen=True)
class EntailmentLabeller:
    stacker: Stacker

    @classmethod
    def fit(
        cls,
        language: Language,
        pairs: Sequence[Pair],
        evidence: Array,
        settings: GeneralEntailmentSettings,
        seed: int,
    ) -> "EntailmentLabeller":
        found, labels = contrasts(language, texts_of(pairs)), gold_labels(pairs).tolist()
        stacker = Stacker.fit(differences(found), with_kinds(evidence, found), labels, settings, seed)
        keys, weights, bias = stacker.lexicon.keys, stacker.lexicon.weights, stacker.lexicon.bias
        matters = np.abs(weights).max(1) >= LEAST_WEIGHT
        lexicon = Lexicon(keys[matters], weights[matters].astype(np.float16), bias)
        return cls(replace(stacker, lexicon=lexicon, trees=narrowed(stacker.trees)))

    def predict(self, language: Language, texts: Texts, evidence: Array) -> list[str]:
        found = contrasts(language, texts)
        probabilities = self.stacker.probabilities(differences(found), with_kinds(evidence, found))
        return list(map(self._decide, found, self.stacker.likeliest(probabilities)))

    def _decide(self, contrast: Contrast, likeliest: str) -> str:
        """A sentence follows from itself, unless what was read as a typo may be another name."""
        if [word.text for word in contrast.first] != [word.text for word in contrast.second]:
            return likeliest
        by_name = {label.upper(): label for label in self.stacker.labels}
        if ENTAILMENT not in by_name:
            return likeliest
        return by_name.get(NEUTRAL if contrast.mends_name else ENTAILMENT, by_name[ENTAILMENT])

    def save(self, folder: Path) -> None:
        self.stacker.save(folder)

    @classmethod
    def load(cls, folder: Path) -> "EntailmentLabeller":
        return cls(Stacker.load(folder))

"""Labels that are learned from a pair's differences, and from what a model of relatedness makes of it."""

from dataclasses import dataclass
from pathlib import Path

from dlstm.corpora.pairs import ENTAILMENT, NEUTRAL, Texts
from dlstm.general.contrast import Contrast, contrasts
from dlstm.general.differences import differences, with_kinds
from dlstm.general.words import Language
from dlstm.learning.stacker import Stacker
from dlstm.support.arrays import Array


@dataclass(frozen=True)
class EntailmentLabeller:
    stacker: Stacker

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

"""Labels that are learned from a pair's differences, and from what a model of relatedness makes of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dlstm.learning.stacker import Differences, Stacker
from dlstm.models.language.contrast import Contrast, contrasts, root
from dlstm.models.language.words import KINDS, Language, Word
from dlstm.support.arrays import Array
from dlstm.text.pairs import ENTAILMENT, NEUTRAL, Texts

MAX_PAIRED_WORDS = 4


def differences(found: Sequence[Contrast]) -> Differences:
    return Differences(np.array(list(map(_numbers, found)), float), list(map(_words, found)))


def with_kinds(evidence: Array, found: Sequence[Contrast]) -> Array:
    """They come after all else, since the trees of format 2 know their inputs by place and read none of these."""
    return np.column_stack([evidence, np.array(list(map(_kinds, found)), float)])


def _words(contrast: Contrast) -> list[str]:
    lost, new = (list(map(root, side)) for side in contrast.only)
    polarity = len(contrast.negations[0]) == len(contrast.negations[1])
    words = [f"{contrast.negations}", f"sizes {min(len(lost), 3)} {min(len(new), 3)} {polarity}"]
    words += [f"lost {word} {polarity}" for word in lost] + [f"new {word} {polarity}" for word in new]
    lost, new = ([root(word) for word in side if not word.is_function] for side in contrast.only)
    if max(len(lost), len(new)) <= MAX_PAIRED_WORDS:
        for one, two in ((one, two) for one in lost for two in new):
            words += [f"{one} {two}", f"{sorted([one, two])} {polarity}"]
    return words


def _numbers(contrast: Contrast) -> list[float]:
    counts = list(map(len, contrast.negations))
    numbers: list[float] = [*counts, counts[0] != counts[1], contrast.has_opposites, contrast.swaps_roles]
    numbers += [contrast.has_opposite_predicates]
    sides = (contrast.first, contrast.second)
    for side, other, only in zip(sides, sides[::-1], contrast.only, strict=True):
        content = [word for word in only if not word.is_function]
        synsets = frozenset().union(*(word.synsets for word in other if content))
        unsupported = [word for word in content if word.synsets.isdisjoint(synsets)]
        numbers += [len(side), len(only), len(content), len(unsupported), len(unsupported) / len(side)]
        numbers += [sum(word.is_number for word in only), sum(word.is_name for word in unsupported)]
        parts = "".join(word.parts for word in unsupported)
        numbers += map(parts.count, "nvar")
    return [*numbers, len(contrast.only[0]) - len(contrast.only[1]), len(sides[0]) - len(sides[1])]


def _kinds(contrast: Contrast) -> list[float]:
    """How many words of each kind each side alone has, and whether those of both stand in another order."""
    one, two = (
        {word.meaning: word.kind for word in side if word.kind} for side in (contrast.first, contrast.second)
    )
    lost, new = (
        [kinds[meaning] for meaning in kinds.keys() - other] for kinds, other in ((one, two), (two, one))
    )
    is_reordered = [meaning for meaning in one if meaning in two] != [
        meaning for meaning in two if meaning in one
    ]
    negated, other_negated = _negated(contrast.first), _negated(contrast.second)
    moves_negation = bool(negated and other_negated and negated != other_negated)
    counts = [*map(lost.count, KINDS), *map(new.count, KINDS), len(lost), len(new)]
    return [*counts, is_reordered, moves_negation]


def _negated(words: Sequence[Word]) -> list[str]:
    """The first content word after each negation."""
    found, is_open = [], False
    for word in words:
        if word.is_negation:
            is_open = True
        elif is_open and not word.is_function:
            found.append(word.meaning)
            is_open = False
    return found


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

"""`general`'s labels: learned from the pair's differences, and never ENTAILMENT where those rule it out."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dlstm.corpora.pairs import ENTAILMENT, NEUTRAL, Pair, Texts, gold_labels, texts_of
from dlstm.general.contrast import Contrast, contrasts, root
from dlstm.general.model import Relatedness
from dlstm.general.words import Language, Word
from dlstm.learning.stacker import Differences, Stacker
from dlstm.support.arrays import Array
from dlstm.support.params import GeneralEntailmentSettings
from dlstm.support.records import read_json, write_json

MAX_PAIRED_WORDS = 4


@dataclass(frozen=True)
class EntailmentLabeller:
    stacker: Stacker
    replacements: frozenset[int]  # hashes of two words, of which the first entailed the second in training

    @classmethod
    def fit(
        cls,
        model: Relatedness,
        pairs: Sequence[Pair],
        settings: GeneralEntailmentSettings,
        seed: int,
        further: Sequence[Pair] = (),
    ) -> "EntailmentLabeller":
        """The `further` pairs follow other conventions than SICK's, so they teach only which word may replace which."""
        found, labels = (
            contrasts(model.language, texts_of([*pairs, *further])),
            gold_labels([*pairs, *further]).tolist(),
        )
        votes = Counter[int]()
        for contrast, label in zip(found, labels, strict=True):
            for words in _replaced(contrast):
                votes[_hash(*words)] += 2 if label.upper() == ENTAILMENT else -1
        differences, evidence = _differences(found[: len(pairs)]), model.evidence(texts_of(pairs))
        stacker = Stacker.fit(differences, evidence, labels[: len(pairs)], settings, seed)
        return cls(stacker, frozenset(key for key, count in votes.items() if count > 0))

    def predict(self, language: Language, texts: Texts, evidence: Array) -> list[str]:
        found = contrasts(language, texts)
        return list(map(self._decide, found, self.stacker.probabilities(_differences(found), evidence)))

    def _decide(self, contrast: Contrast, probabilities: Array) -> str:
        """The likeliest label that the pair allows. The rules concern only a label named entailment."""
        labels: list[str] = [self.stacker.labels[index] for index in (-probabilities).argsort()]
        by_name, (best, second, *_) = {label.upper(): label for label in labels}, labels
        reads_alike = [word.text for word in contrast.first] == [word.text for word in contrast.second]
        if reads_alike and ENTAILMENT in by_name:
            return by_name.get(NEUTRAL if contrast.mends_name else ENTAILMENT, by_name[ENTAILMENT])
        return (
            second
            if best.upper() == ENTAILMENT and contrast.rules_out_entailment(self._may_replace)
            else best
        )

    def _may_replace(self, lost: Word, new: Word) -> bool:
        return _hash(lost, new) in self.replacements

    def save(self, folder: Path) -> None:
        self.stacker.save(folder)
        write_json(folder / "replacements.json", sorted(self.replacements))

    @classmethod
    def load(cls, folder: Path) -> "EntailmentLabeller":
        return cls(Stacker.load(folder), frozenset(read_json(folder / "replacements.json")))


def _hash(lost: Word, new: Word) -> int:
    return zlib.crc32(f"{root(lost)} {root(new)}".encode())


def _replaced(contrast: Contrast) -> list[tuple[Word, Word]]:
    lost, new = ([word for word in own if not word.is_function] for own in contrast.only)
    return [(one, two) for one in lost for two in new] if max(len(lost), len(new)) <= MAX_PAIRED_WORDS else []


def _words(contrast: Contrast) -> list[str]:
    lost, new = (list(map(root, own)) for own in contrast.only)
    polarity = len(contrast.negations[0]) == len(contrast.negations[1])
    words = [f"{contrast.negations}", f"sizes {min(len(lost), 3)} {min(len(new), 3)} {polarity}"]
    words += [f"lost {word} {polarity}" for word in lost] + [f"new {word} {polarity}" for word in new]
    for one, two in _replaced(contrast):
        words += [f"{root(one)} {root(two)}", f"{sorted([root(one), root(two)])} {polarity}"]
    return words


def _numbers(contrast: Contrast) -> list[float]:
    counts = list(map(len, contrast.negations))
    numbers: list[float] = [*counts, counts[0] != counts[1], contrast.has_opposites, contrast.swaps_roles]
    numbers += [contrast.has_opposite_predicates]
    sides = (contrast.first, contrast.second)
    for side, other, only in zip(sides, sides[::-1], contrast.only, strict=True):
        content = [word for word in only if not word.is_function]
        unsupported = [word for word in content if not any(map(word.is_synonym_of, other))]
        numbers += [len(side), len(only), len(content), len(unsupported), len(unsupported) / len(side)]
        numbers += [sum(word.is_number for word in only), sum(word.is_name for word in unsupported)]
        numbers += [sum(part in word.parts for word in unsupported) for part in "nvar"]
    return [*numbers, len(contrast.only[0]) - len(contrast.only[1]), len(sides[0]) - len(sides[1])]


def _differences(found: Sequence[Contrast]) -> Differences:
    return Differences(np.array(list(map(_numbers, found)), float), list(map(_words, found)))

"""`general`'s labels: learned from the pair's differences, and never ENTAILMENT where those rule it out."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dlstm.general.contrast import Contrast, root
from dlstm.general.words import Word
from dlstm.learning.lexicon import Lexicon
from dlstm.learning.trees import Trees
from dlstm.support.arrays import Array
from dlstm.support.files import read_json, write_json
from dlstm.support.params import GeneralEntailmentSettings

LABELS = CONTRADICTION, ENTAILMENT, NEUTRAL = "CONTRADICTION", "ENTAILMENT", "NEUTRAL"
MAX_PAIRED_WORDS = 4


@dataclass(frozen=True)
class Labeller:
    labels: list[str]
    lexicon: Lexicon
    trees: Trees
    replacements: frozenset[int]  # hashes of two words, of which the first entailed the second in training

    @classmethod
    def fit(
        cls,
        labelled: Sequence[tuple[Contrast, str]],
        evidence: Array,
        further: Sequence[tuple[Contrast, str]],
        settings: GeneralEntailmentSettings,
        seed: int,
    ) -> "Labeller":
        """`evidence` has a row of numbers for each labelled pair. The `further` pairs follow other conventions
        than SICK's, so they teach only which word may replace which."""
        contrasts = [contrast for contrast, _ in labelled]
        names, targets = np.unique([label for _, label in labelled], return_inverse=True)
        folds = np.random.default_rng(seed).permutation(len(targets)) % settings.folds
        rows = list(map(_words, contrasts))
        lexicon, lexical = Lexicon.cross_fit(rows, targets, len(names), settings.lexicon_c, folds)
        features = np.column_stack([list(map(_numbers, contrasts)), lexical, evidence])
        trees = Trees.fit(features, targets, "multiclass", settings.trees, seed, len(names))
        votes = Counter[int]()
        for contrast, label in (*labelled, *further):
            for words in _replaced(contrast):
                votes[_hash(*words)] += 2 if label.upper() == ENTAILMENT else -1
        return cls(
            names.tolist(), lexicon, trees, frozenset(key for key, count in votes.items() if count > 0)
        )

    def predict(self, contrasts: Sequence[Contrast], evidence: Array) -> list[str]:
        lexical = self.lexicon.predict(list(map(_words, contrasts)))
        features = np.column_stack([list(map(_numbers, contrasts)), lexical, evidence])
        return list(map(self._decide, contrasts, self.trees.predict(features)))

    def _decide(self, contrast: Contrast, probabilities: Array) -> str:
        """The likeliest label that the pair allows. The rules concern only a label named entailment."""
        ranked: dict[str, str] = {
            self.labels[index].upper(): self.labels[index] for index in (-probabilities).argsort()
        }
        if ENTAILMENT in ranked and [word.text for word in contrast.first] == [
            word.text for word in contrast.second
        ]:
            return ranked.get(NEUTRAL if contrast.mends_name else ENTAILMENT, ranked[ENTAILMENT])
        best, second = [*ranked.values()][:2]
        return (
            second
            if best.upper() == ENTAILMENT and contrast.rules_out_entailment(self._may_replace)
            else best
        )

    def _may_replace(self, lost: Word, new: Word) -> bool:
        return _hash(lost, new) in self.replacements

    def save(self, folder: Path) -> None:
        write_json(folder / "labels.json", self.labels)
        self.lexicon.save(folder / "lexicon.safetensors")
        self.trees.save(folder / "trees.safetensors")
        write_json(folder / "replacements.json", sorted(self.replacements))

    @classmethod
    def load(cls, folder: Path) -> "Labeller":
        return cls(
            read_json(folder / "labels.json"),
            Lexicon.load(folder / "lexicon.safetensors"),
            Trees.load(folder / "trees.safetensors"),
            frozenset(read_json(folder / "replacements.json")),
        )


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

"""An entailment classifier that sees direction and negation, which |v_a − v_b| cannot.

Trees combine the network's sentence vectors with what each sentence says and the other does not.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dlstm.learning.lexicon import Lexicon
from dlstm.learning.perceptron import Perceptron, pair_inputs
from dlstm.learning.trees import Trees
from dlstm.support import exact
from dlstm.support.arrays import Array
from dlstm.support.files import atomic, read_json, write_json
from dlstm.support.params import HeadSettings
from dlstm.text.english import is_negation, stem
from dlstm.text.word_vectors import WordVectors

EMPTY_WORDS = frozenset(
    {
        "a",
        "an",
        "the",
        "is",
        "are",
        "be",
        "being",
        "there",
        "some",
        "by",
        "which",
        "that",
        "who",
        "does",
        "do",
    }
)
MAX_PAIRED_WORDS = 5

TokenPair = tuple[Sequence[str], Sequence[str]]


@dataclass(frozen=True)
class Differences:
    """What does not depend on the network: numbers, vectors for the perceptron, words for the lexicon."""

    numbers: Array
    directions: Array
    words: list[list[str]]

    @classmethod
    def of(cls, pairs: Sequence[TokenPair], vectors: WordVectors) -> "Differences":
        numbers, directions, words = zip(
            *(_compare(first, second, vectors) for first, second in pairs), strict=True
        )
        return cls(np.array(numbers, np.float32), np.array(directions, np.float32), list(words))


@dataclass(frozen=True)
class EntailmentHead:
    labels: list[str]
    lexicon: Lexicon
    perceptron: Perceptron
    trees: Trees

    @classmethod
    def fit(
        cls,
        differences: Differences,
        encoded: Array,
        labels: Sequence[str],
        settings: HeadSettings,
        seed: int,
    ) -> "EntailmentHead":
        """`encoded` is (pairs, 2, hidden)."""
        names, targets = np.unique(labels, return_inverse=True)
        folds = np.random.default_rng(seed).permutation(len(targets)) % settings.folds
        lexicon, lexical = Lexicon.cross_fit(
            differences.words, targets, len(names), settings.lexicon_c, folds
        )
        perceptron, neural = Perceptron.cross_fit(
            differences.numbers, differences.directions, targets, len(names), folds, settings.perceptron, seed
        )
        trees = Trees.fit(
            _features(differences, lexical, neural, encoded),
            targets,
            "multiclass",
            settings.trees,
            seed,
            len(names),
        )
        return cls(names.tolist(), lexicon, perceptron, trees)

    def probabilities(self, differences: Differences, encoded: Array) -> Array:
        neural = self.perceptron.predict(differences.numbers, differences.directions)
        return self.trees.predict(
            _features(differences, self.lexicon.predict(differences.words), neural, encoded)
        )

    def predict(self, differences: Differences, encoded: Array) -> list[str]:
        return [self.labels[index] for index in self.probabilities(differences, encoded).argmax(1)]

    def save(self, folder: Path) -> None:
        with atomic(folder) as partial:
            write_json(partial / "labels.json", self.labels)
            self.lexicon.save(partial / "lexicon.safetensors")
            self.perceptron.save(partial / "perceptron.safetensors")
            self.trees.save(partial / "trees.safetensors")

    @classmethod
    def load(cls, folder: Path) -> "EntailmentHead":
        return cls(
            read_json(folder / "labels.json"),
            Lexicon.load(folder / "lexicon.safetensors"),
            Perceptron.load(folder / "perceptron.safetensors"),
            Trees.load(folder / "trees.safetensors"),
        )


def _features(differences: Differences, lexical: Array, neural: Array, encoded: Array) -> Array:
    distance = np.abs(encoded[:, 0] - encoded[:, 1]).sum(1)
    return np.column_stack([differences.numbers, lexical, neural, distance])


def _compare(
    first: Sequence[str], second: Sequence[str], vectors: WordVectors
) -> tuple[list[float], Array, list[str]]:
    negations = [
        sorted({word for token in tokens if is_negation(word := token.lower())}) for tokens in (first, second)
    ]
    one, two = (
        {
            stem(word): token
            for token in tokens
            if (word := token.lower()) not in EMPTY_WORDS and word[0].isalnum() and not is_negation(word)
        }
        for tokens in (first, second)
    )
    only = [[word for word in one if word not in two], [word for word in two if word not in one]]
    directions = [vectors.directions(list(side.values())) for side in (one, two)]
    cosines = exact.product(directions[0], directions[1].T)
    rows, columns = (
        [index for index, word in enumerate(side) if word in own]
        for side, own in zip((one, two), only, strict=True)
    )
    swapped = cosines[np.ix_(rows, columns)]  # between the words that were exchanged

    numbers: list[float] = [len(negations[0]), len(negations[1]), bool(negations[0]) != bool(negations[1])]
    for side, own, to_all, to_swapped in (
        (one, only[0], cosines[rows], swapped),
        (two, only[1], cosines.T[columns], swapped.T),
    ):
        numbers += [len(side), len(own), len(own) / max(len(side), 1)]
        for matrix in (to_all, to_swapped):
            best = matrix.max(1, initial=0).tolist() or [1.0]
            numbers += [min(best), max(best), math.fsum(1 - value for value in best)]
    shared = [[word for word in side if word in other] for side, other in ((one, two), (two, one))]
    moved = sum(left != right for left, right in zip(*shared, strict=True))
    numbers += [
        len(only[0]) - len(only[1]),
        len(first) - len(second),
        moved,
        ("by" in first) != ("by" in second),
    ]

    polarity = "flipped" if numbers[2] else "same"
    sizes = f"{min(len(only[0]), 3)} {min(len(only[1]), 3)}"
    words = [f"negations {negations}", f"sizes {sizes} {polarity}", f"all {only} {polarity}"]
    words += [
        f"{name} {word} {polarity}"
        for name, own in zip(("first", "second"), only, strict=True)
        for word in own
    ]
    if max(map(len, only)) <= MAX_PAIRED_WORDS:
        for left in only[0]:
            for right in only[1]:
                words += [
                    f"pair {left} {right}",
                    f"unordered {min(left, right)} {max(left, right)} {polarity}",
                ]
    totals = [own.sum(0) for own in (directions[0][rows], directions[1][columns])]
    return numbers, pair_inputs(*(total / max(float(exact.norm(total)), 1) for total in totals)), words

"""A classifier of pairs: trees over plain numbers, and over the verdicts of learners that read words."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dlstm.learning.lexicon import Lexicon
from dlstm.learning.perceptron import Perceptron
from dlstm.learning.settings import GeneralEntailmentSettings, HeadSettings
from dlstm.learning.trees import Trees
from dlstm.support.arrays import Array
from dlstm.support.records import read_json, write_json

LABELS, LEXICON, PERCEPTRON, TREES = (
    "labels.json",
    "lexicon.safetensors",
    "perceptron.safetensors",
    "trees.safetensors",
)


class Differences(NamedTuple):
    """What one sentence of each pair says and the other does not."""

    numbers: Array  # (pairs, features)
    words: list[list[str]]  # for the lexicon
    directions: Array | None = None  # for the perceptron, where the words have vectors


@dataclass(frozen=True)
class Stacker:
    """`evidence` is (pairs, features): what a model of relatedness makes of each pair."""

    labels: list[str]
    lexicon: Lexicon
    perceptron: Perceptron | None
    trees: Trees

    @classmethod
    def fit(
        cls,
        differences: Differences,
        evidence: Array,
        labels: Sequence[str],
        settings: HeadSettings | GeneralEntailmentSettings,
        seed: int,
    ) -> "Stacker":
        numbers, words, directions = differences
        names, targets = np.unique(labels, return_inverse=True)
        folds = np.random.default_rng(seed).permutation(len(targets)) % settings.folds
        lexicon, lexical = Lexicon.cross_fit(words, targets, len(names), settings.lexicon_c, folds)
        perceptron, verdicts = None, [lexical]
        if directions is not None and isinstance(settings, HeadSettings):
            perceptron, neural = Perceptron.cross_fit(
                numbers, directions, targets, len(names), folds, settings.perceptron, seed
            )
            verdicts.append(neural)
        features = np.column_stack([numbers, *verdicts, evidence])
        trees = Trees.fit(features, targets, "multiclass", settings.trees, seed, len(names))
        return cls(names.tolist(), lexicon, perceptron, trees)

    def probabilities(self, differences: Differences, evidence: Array) -> Array:
        numbers, words, directions = differences
        verdicts = [self.lexicon.predict(words)]
        if self.perceptron and directions is not None:
            verdicts.append(self.perceptron.predict(numbers, directions))
        return self.trees.predict(np.column_stack([numbers, *verdicts, evidence]))

    def likeliest(self, probabilities: Array) -> list[str]:
        return [self.labels[index] for index in probabilities.argmax(1)]

    def save(self, folder: Path) -> None:
        write_json(folder / LABELS, self.labels)
        self.lexicon.save(folder / LEXICON)
        self.trees.save(folder / TREES)
        if self.perceptron:
            self.perceptron.save(folder / PERCEPTRON)

    @classmethod
    def load(cls, folder: Path) -> "Stacker":
        perceptron = Perceptron.load(folder / PERCEPTRON) if (folder / PERCEPTRON).exists() else None
        return cls(
            read_json(folder / LABELS), Lexicon.load(folder / LEXICON), perceptron, Trees.load(folder / TREES)
        )

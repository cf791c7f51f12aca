"""Sentences and pairs as the flat arrays that the network reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dlstm.common.tensors import Array, load_tensors, save_tensors


class Sentences(NamedTuple):
    """Sentence s is `words[starts[s] : starts[s + 1]]`. No sentence is empty."""

    vectors: Array  # (vocabulary, input) float32; row 0, for unknown words, is zero
    words: Array  # (tokens,) int32, rows of `vectors`
    mask: Array  # (tokens,) bool, the paper's v_d
    starts: Array  # (sentences + 1,) int32

    @classmethod
    def build(
        cls,
        tokens: Sequence[Sequence[str]],
        masks: Sequence[Sequence[bool]],
        vectors: Mapping[str, Array],
        dimension: int,
    ) -> "Sentences":
        flat = [token for sentence in tokens for token in sentence]
        rows = {word: row for row, word in enumerate(sorted(set(flat) & vectors.keys()), 1)}
        return cls(
            vectors=np.stack([np.zeros(dimension), *(vectors[word] for word in rows)]).astype(np.float32),
            words=np.array([rows.get(token, 0) for token in flat], np.int32),
            mask=np.array([marked for mask in masks for marked in mask], bool),
            starts=np.cumsum([0, *map(len, tokens)]).astype(np.int32),
        )

    def pooling(self, alpha: float) -> Array:
        """Per-token weights with which equations 8 and 9 become one sum: v = Σ_t weight_t · h_t."""
        marked = np.add.reduceat(self.mask.astype(np.int32), self.starts[:-1])
        weights = self.mask * np.repeat(alpha / np.maximum(marked, 1), np.diff(self.starts))
        weights[self.starts[1:] - 1] += 1
        return np.asarray(weights, np.float32)


@dataclass(frozen=True)
class Dataset:
    sentences: Sentences
    pairs: Array  # (pairs, 2) int32, indices of sentences
    targets: Array  # (pairs,) float32, the gold scores scaled to [0, 1]

    def save(self, path: Path) -> None:
        save_tensors(path, {**self.sentences._asdict(), "pairs": self.pairs, "targets": self.targets})

    @classmethod
    def load(cls, path: Path) -> "Dataset":
        arrays, _ = load_tensors(path)
        return cls(
            Sentences(*(arrays[name] for name in Sentences._fields)), arrays["pairs"], arrays["targets"]
        )

"""The vectors of a known vocabulary."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dlstm.support import exact
from dlstm.support.arrays import Array, load_tensors, save_tensors


@dataclass(frozen=True)
class WordVectors:
    by_word: Mapping[str, Array]
    dimension: int

    @classmethod
    def of(cls, by_word: Mapping[str, Array]) -> "WordVectors":
        return cls(by_word, len(next(iter(by_word.values()))))

    def matrix(self, words: Sequence[str]) -> Array:
        """(words, dimension), with a row of zeros for an unknown word."""
        zero = np.zeros(self.dimension, np.float32)
        return np.array([self.by_word.get(word, zero) for word in words], np.float32).reshape(
            -1, self.dimension
        )

    def directions(self, words: Sequence[str]) -> Array:
        """`matrix` with rows of length 1, whose products are cosines."""
        matrix = self.matrix(words)
        return np.asarray(matrix / np.maximum(exact.norm(matrix)[:, None], 1e-9))

    def save(self, path: Path) -> None:
        words = sorted(self.by_word)
        save_tensors(path, {"vectors": self.matrix(words)}, words=words)

    @classmethod
    def load(cls, path: Path) -> "WordVectors":
        arrays, header = load_tensors(path)
        return cls(dict(zip(header["words"], arrays["vectors"], strict=True)), arrays["vectors"].shape[1])

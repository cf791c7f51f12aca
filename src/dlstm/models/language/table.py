"""WordLlama's table of sub-word vectors, at four bits for each number. A word is the sum of its pieces."""

import functools
import json
import lzma
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from dlstm.support.arrays import Array, load_tensors, save_tensors
from dlstm.text.pieces import Splitter

STEP = 0.335  # in standard deviations: the best even step for 16 levels of a normal distribution
MIDDLE = 7.5


def packed_json(content: Any) -> Array:
    return np.frombuffer(lzma.compress(json.dumps(content, separators=(",", ":")).encode()), np.uint8)


def unpacked_text(packed: Array) -> str:
    return lzma.decompress(packed.tobytes()).decode()


@dataclass(frozen=True)
class SubwordTable:
    levels: Array  # (pieces, dimension / 2) uint8, two numbers in each
    steps: Array  # (pieces,) float32
    tokenizer: str  # as JSON
    keeps_signs: bool = True  # the models of format 2 were trained without most signs

    @classmethod
    def of(cls, vectors: Array, tokenizer: str) -> "SubwordTable":
        vectors = vectors.astype(np.float32)
        steps = np.maximum(STEP * np.sqrt((vectors * vectors).mean(1)), np.float32(1e-9))
        levels = np.rint(vectors / steps[:, None] + MIDDLE).clip(0, 15).astype(np.uint8)
        low, high = np.split(levels, 2, axis=1)
        return cls(low | high << 4, steps, tokenizer)

    def pieces(self, word: str) -> tuple[list[int], bool]:
        """Of a lower-case word, and whether the table knows it better with capitals, as it does a name."""
        best = lower = self._splitter.pieces(word)
        if word.isalpha():
            for spelling in (word.capitalize(), word.upper()):
                if len(best) > 1 and len(pieces := self._splitter.pieces(spelling)) < len(best):
                    best = pieces
        return best, best is not lower

    @functools.cached_property
    def _splitter(self) -> Splitter:
        return Splitter(self.tokenizer)

    def vectors(self, words: Sequence[Sequence[int]]) -> Array:
        """(words, dimension) float32, from each word's pieces."""
        pieces = np.array([piece for word in words for piece in word])
        levels = self.levels[pieces]
        rows = (np.hstack([levels & 15, levels >> 4]) - np.float32(MIDDLE)) * self.steps[pieces, None]
        counts = np.array(list(map(len, words)))
        starts = np.cumsum(counts) - counts
        sums = rows[starts]
        for offset in range(1, counts.max()):  # several times as fast as np.add.reduceat
            longer = np.flatnonzero(counts > offset)
            sums[longer] += rows[starts[longer] + offset]
        return np.asarray(sums)

    def save(self, path: Path) -> None:
        tokenizer = packed_json(json.loads(self.tokenizer))
        save_tensors(
            path,
            {"levels": self.levels, "steps": self.steps, "tokenizer": tokenizer},
            keeps_signs=self.keeps_signs,
        )

    @classmethod
    def load(cls, path: Path) -> "SubwordTable":
        arrays, header = load_tensors(path)
        return cls(
            arrays["levels"],
            arrays["steps"],
            unpacked_text(arrays["tokenizer"]),
            header.get("keeps_signs", False),
        )

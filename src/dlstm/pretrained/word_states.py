"""The states that an encoder gives each word of a sentence."""

import functools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dlstm.pretrained.runtime import Adapter, Runtime
from dlstm.support.arrays import Array

WINDOW = 128  # pieces. Sentence encoders are trained on no more
REMEMBERED_WORDS = 100_000

Pieces = Sequence[int]


class WordStates(NamedTuple):
    """Directions are whole numbers, so their float32 products are exact whatever the batch."""

    directions: Array  # (words, layers, dimension) int8
    sizes: Array  # (words, layers): the lengths of those
    lengths: Array  # (words, layers): the lengths of the states themselves
    vector: Array  # (dimension,) float32: the mean of the last layer over all pieces, at length 1

    def cosines(self, other: "WordStates") -> Array:
        """(words, other words, layers)."""
        one, two = (states.directions.astype(np.float32) for states in (self, other))
        products = (one.transpose(1, 0, 2) @ two.transpose(1, 2, 0)).transpose(1, 2, 0)
        return np.asarray(products / (self.sizes[:, None] * other.sizes))


class WordEncoder:
    def __init__(self, name: str | Path, layers: Sequence[int], adapter: Adapter | None = None) -> None:
        self.runtime = Runtime(name, layers, adapter)
        self.pieces = functools.lru_cache(REMEMBERED_WORDS)(self._pieces)
        self._room = min(self.runtime.longest, WINDOW) - 2

    def _pieces(self, word: str) -> Pieces:
        """A word that the tokenizer drops, such as a lone accent, is read as a question mark."""
        return self.runtime.splitter.pieces(f" {word}") or self.runtime.splitter.pieces(" ?")

    def marked(self, words: Sequence[Pieces]) -> list[list[int]]:
        """The sentence's windows, each between the marks for the start and the end of a text."""
        pieces = [piece for word in words for piece in word]
        return [[self.runtime.start, *pieces[window], self.runtime.end] for window in self._windows(words)]

    def _windows(self, words: Sequence[Pieces]) -> Iterator[slice]:
        """Of about equal length. They end between words, unless a word is longer than a window."""
        ends, start = np.cumsum(list(map(len, words))), 0
        while (left := int(ends[-1]) - start) > self._room:
            fitting = ends[(ends > start) & (ends <= start + self._room)]
            even = start + left / -(-left // self._room)
            end = int(fitting[np.abs(fitting - even).argmin()]) if len(fitting) else start + self._room
            yield slice(start, end)
            start = end
        yield slice(start, None)

    def encode(self, sentences: Sequence[Sequence[Pieces]]) -> list[WordStates]:
        """A word's state is the mean of its pieces'."""
        windows = list(map(self.marked, sentences))
        owners = [index for index, parts in enumerate(windows) for _ in parts]

        def read(index: int, states: Array) -> WordStates | Array:
            owner = owners[index]
            return _pooled([states], sentences[owner]) if len(windows[owner]) == 1 else states

        found = iter(self.runtime.apply([window for parts in windows for window in parts], read))
        return [
            first
            if isinstance(first := next(found), WordStates)
            else _pooled([first, *(np.asarray(next(found)) for _ in parts[1:])], words)
            for words, parts in zip(sentences, windows, strict=True)
        ]


def _pooled(windows: Sequence[Array], words: Sequence[Pieces]) -> WordStates:
    """Each window is (pieces, layers, dimension), with its two marks."""
    total = np.sum([window[:, -1].sum(0) for window in windows], 0)
    states = np.concatenate([window[1:-1] for window in windows])
    if len(states) > len(words):
        counts = np.array(list(map(len, words)))
        ends = counts.cumsum()
        pieces, states = states, states[ends - 1]
        for word in np.flatnonzero(counts > 1):
            states[word] = pieces[ends[word] - counts[word] : ends[word]].mean(0)
    steps = np.maximum(np.abs(states).max(2, keepdims=True), np.float32(1e-9)) / np.float32(127)
    directions = np.rint(states / steps)
    sizes = np.sqrt(np.maximum(np.einsum("wld,wld->wl", directions, directions), 1))
    return WordStates(directions.astype(np.int8), sizes, sizes * steps[..., 0], total / np.linalg.norm(total))

"""How many words two texts share: TF-IDF cosines of whole words, and of pieces of three and four letters."""

import itertools
import re
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from dlstm.support.arrays import Array

COLUMNS = 2**19  # for the words, and as many for the pieces. They are hashed, so texts can be added
WORD = re.compile(r"\w+")

Counts = Any  # a sparse matrix, (texts, 2 · COLUMNS)


def count(texts: Sequence[str]) -> Counts:
    """A saved index holds these, so its version changes with them."""
    numbers: dict[str, int] = {}
    words = [
        [numbers.setdefault(word, len(numbers)) for word in WORD.findall(text.casefold())] for text in texts
    ]
    return _counted(words, len(numbers)) @ _counted(list(map(_columns, numbers)), 2 * COLUMNS)


def _columns(word: str) -> list[int]:
    padded = f" {word} "
    pieces = (padded[start : start + size] for size in (3, 4) for start in range(len(padded) - size + 1))
    return [_hashed(word), *(COLUMNS + _hashed(piece) for piece in pieces)]


def _hashed(text: str) -> int:
    return zlib.crc32(text.encode()) % COLUMNS


def _counted(rows: Sequence[Sequence[int]], width: int) -> Counts:
    ends = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    columns = np.fromiter(itertools.chain.from_iterable(rows), np.int32)
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, ends), shape=(len(rows), width))


class SharedWords:
    """Words weigh by how rare they are in this list."""

    def __init__(self, counts: Counts) -> None:
        frequencies = np.bincount(counts.indices, minlength=2 * COLUMNS)
        self._rarity = (np.log((1 + counts.shape[0]) / (1 + frequencies)) + 1).astype(np.float32)
        self._by_column = self._weighted(counts).T.tocsr()

    def cosines(self, queries: Sequence[str]) -> Array:
        """(queries, texts): the mean of the two cosines."""
        asked = self._weighted(count(queries))
        parts = itertools.starmap(slice, itertools.pairwise(asked.indptr))
        return np.array([asked.data[own] @ self._by_column[asked.indices[own]] / 2 for own in parts])

    def _weighted(self, counts: Counts) -> Counts:
        """Each half of a row has length 1."""
        values = (1 + np.log(counts.data)) * self._rarity[counts.indices]
        rows = np.repeat(np.arange(counts.shape[0], dtype=np.int32), np.diff(counts.indptr))
        halves = 2 * rows + (counts.indices >= COLUMNS)
        values /= np.sqrt(np.bincount(halves, values * values)).astype(np.float32)[halves]
        return sparse.csr_array((values, counts.indices, counts.indptr), shape=counts.shape)

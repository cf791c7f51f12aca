"""Find the nearest vectors: by comparing all while they are few, and those of the nearest cells from then on."""

import numpy as np

from dlstm.support.arrays import Array

COSINES_AT_ONCE = 20_000_000
MOST_COMPARED = 12_000  # vectors
PROBES, HOMES = 18, 2  # the cells that a query looks into, and those that hold a vector
NONE = -1


def best_columns(values: Array, count: int) -> Array:
    """(rows, count): the columns of each row's largest values, the largest first."""
    rows, columns = values.shape
    # The best values lie in the stripes with the best maxima, and a maximum costs far less than a partition.
    depth = max(int((columns / count) ** 0.5), 1)
    stripes = columns // depth
    maxima = values[:, : depth * stripes].reshape(rows, depth, stripes).max(1)
    best = np.argpartition(-maxima, count - 1)[:, :count]
    inside = (best[:, :, None] + stripes * np.arange(depth)).reshape(rows, count * depth)
    inside = np.hstack([inside, np.tile(np.arange(depth * stripes, columns), (rows, 1))])
    order = np.lexsort((inside, -np.take_along_axis(values, inside, 1)))
    return np.take_along_axis(inside, order[:, :count], 1)


class Neighbours:
    """Up to `capacity` vectors of length 1 under whole numbers. A byte holds each of their coordinates."""

    def __init__(self, capacity: int, dimension: int) -> None:
        self._keys, self._scales = np.empty(capacity, int), np.empty((capacity, 1), np.float32)
        self._levels, self._size = np.empty((capacity, dimension), np.int8), 0
        self._centres, self._cells = np.empty((0, dimension), np.float32), list[Array]()
        self._limit = MOST_COMPARED  # the size beyond which the centres are chosen anew

    def add(self, keys: Array, vectors: Array) -> None:
        start, self._size = self._size, self._size + len(keys)
        scales = np.abs(vectors).max(1, keepdims=True).clip(1e-9) / 127
        new = slice(start, self._size)
        self._keys[new], self._scales[new], self._levels[new] = keys, scales, np.rint(vectors / scales)
        if self._size > self._limit:
            start, self._limit, self._centres = 0, 3 * self._size, self._k_means(int(3 * self._size**0.5))
            self._cells = [np.empty(0, int)] * len(self._centres)
        step = COSINES_AT_ONCE // max(len(self._centres), 1)
        for first in range(start, self._size, step) if self._cells else ():
            members = self._members(self._vectors(slice(first, min(first + step, self._size))), HOMES)
            self._cells = [
                np.append(cell, first + own) for cell, own in zip(self._cells, members, strict=True)
            ]

    def nearest(self, queries: Array, count: int, least: float) -> tuple[Array, Array]:
        """Keys and their cosines from `least` on, each (queries, `count`), the nearest first. A key may be NONE."""
        keys, cosines = np.full((len(queries), count), NONE), np.full((len(queries), count), -np.inf)
        jobs = [(np.arange(len(queries)), np.arange(self._size))]
        if self._cells and len(queries):
            jobs = list(zip(self._members(queries, PROBES), self._cells, strict=True))
        hits = [
            self._hits(queries, rows, part, count, least)
            for rows, cell in jobs
            if len(rows) and len(cell)
            for part in np.array_split(cell, 1 + len(rows) * len(cell) // COSINES_AT_ONCE)
        ]
        if hits:
            rows, others, values = map(np.concatenate, zip(*hits, strict=True))
            _, once = np.unique(
                rows * self._size + others, return_index=True
            )  # two cells may give the same hit
            order = once[np.lexsort((-values[once], rows[once]))]
            ranks = np.arange(len(order)) - np.searchsorted(rows[order], rows[order])
            order, ranks = order[ranks < count], ranks[ranks < count]
            keys[rows[order], ranks], cosines[rows[order], ranks] = self._keys[others[order]], values[order]
        return keys, cosines

    def _vectors(self, rows: Array | slice) -> Array:
        return np.asarray(self._levels[rows] * self._scales[rows])

    def _hits(
        self, queries: Array, rows: Array, cell: Array, count: int, least: float
    ) -> tuple[Array, Array, Array]:
        """Some rows of `queries` with vectors of a cell, and their cosines. They include each row's best."""
        values = (queries[rows] @ self._levels[cell].astype(np.float32).T) * self._scales[cell].T
        if len(at := np.flatnonzero(values >= least)) > count * len(rows):
            at = (best_columns(values, count) + len(cell) * np.arange(len(rows))[:, None]).ravel()
            at = at[values.ravel()[at] >= least]
        return rows[at // len(cell)], cell[at % len(cell)], values.ravel()[at]

    def _members(self, vectors: Array, count: int) -> list[Array]:
        """For each cell, the vectors that have it among their `count` nearest."""
        cells = best_columns(vectors @ self._centres.T, count).ravel()
        ends = np.bincount(cells, minlength=len(self._centres)).cumsum()
        return np.split(np.argsort(cells, kind="stable") // count, ends[:-1])

    def _k_means(self, count: int) -> Array:
        """Centres from three rounds on an even sample."""
        sample = self._vectors(slice(0, self._size, max(self._size // (25 * count), 1)))
        centres = sample[np.linspace(0, len(sample) - 1, count, dtype=int)]
        for _ in range(3):
            parts = np.array_split(sample, 1 + len(sample) * count // COSINES_AT_ONCE)
            cells = np.concatenate([(part @ centres.T).argmax(1) for part in parts])
            sums = np.array([sample[cells == cell].sum(0) for cell in range(count)])
            centres = sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-9)
        return centres

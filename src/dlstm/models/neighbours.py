"""Find the nearest vectors: by comparing all while they are few, and in a graph from then on."""

from typing import Any

import numpy as np

from dlstm.support.arrays import Array
from dlstm.support.device import threads
from dlstm.support.messages import in_blocks

CELLS = 20_000_000  # cosines at a time
MOST_COMPARED = 12_000  # vectors
GRAPH: dict[str, Any] = {"connectivity": 16, "expansion_add": 48, "expansion_search": 48}
NONE = -1


def best_columns(values: Array, count: int) -> Array:
    """(rows, count): the columns of each row's largest values, the largest first."""
    rows, columns = values.shape
    # The best values lie in the stripes with the best maxima, and a maximum costs far less than a partition.
    depth = max(int((columns / count) ** 0.5), 1)
    stripes = columns // depth
    maxima = values[:, : depth * stripes].reshape(rows, depth, stripes).max(1)
    best = np.argpartition(-maxima, count - 1)[:, :count]
    inside = (best[:, :, None] + stripes * np.arange(depth)).reshape(rows, -1)
    inside = np.hstack([inside, np.tile(np.arange(depth * stripes, columns), (rows, 1))])
    order = np.lexsort((inside, -np.take_along_axis(values, inside, 1)))
    return np.take_along_axis(inside, order[:, :count], 1)


def nearest(queries: Array, vectors: Array, count: int) -> tuple[Array, Array]:
    """The indices of the nearest vectors and their cosines, each (queries, count), the nearest first."""
    vectors, found, cosines = vectors.astype(np.float32, copy=False), [], []
    for rows in in_blocks(
        range(len(queries)), max(CELLS // len(vectors), 1), len(queries), "Finding candidates"
    ):
        values = queries[rows].astype(np.float32) @ vectors.T
        found.append(best_columns(values, min(count, len(vectors))))
        cosines.append(np.take_along_axis(values, found[-1], 1))
    return np.concatenate(found), np.concatenate(cosines)


class Neighbours:
    """Vectors of length 1 under whole numbers, to which more can be added."""

    def __init__(self) -> None:
        self._keys, self._vectors = np.empty(0, int), list[Array]()
        self._graph: Any = None

    def add(self, keys: Array, vectors: Array) -> None:
        if self._graph is None:
            self._keys = np.append(self._keys, keys)
            self._vectors.append(vectors)
            if len(self._keys) <= MOST_COMPARED:
                return
            from usearch.index import Index

            self._graph = Index(ndim=vectors.shape[1], metric="cos", dtype="i8", **GRAPH)
            keys, vectors = self._keys, np.concatenate(self._vectors)
        if len(keys):
            self._graph.add(
                keys, _as_bytes(vectors), threads=1
            )  # more would make the graph a matter of chance

    def nearest(self, queries: Array, count: int) -> tuple[Array, Array]:
        """Keys and cosines, each (queries, `count` at most). A key may be NONE."""
        if self._graph is not None:
            found = self._graph.search(_as_bytes(queries), count, threads=threads())
            keys, distances = np.atleast_2d(found.keys).astype(int), np.atleast_2d(found.distances)
            is_found = np.arange(keys.shape[1]) < np.reshape(getattr(found, "counts", count), (-1, 1))
            return np.where(is_found, keys, NONE), np.where(is_found, 1 - distances, -np.inf)
        if not len(self._keys):
            return np.empty((len(queries), 0), int), np.empty((len(queries), 0))
        indices, cosines = nearest(queries, np.concatenate(self._vectors), count)
        return self._keys[indices], cosines


def _as_bytes(vectors: Array) -> Array:
    """Each fills the range of a byte, which leaves its cosines as they are."""
    wide = vectors.astype(np.float32)
    return np.asarray(np.rint(wide * (127 / np.abs(wide).max(1, keepdims=True).clip(1e-9))), np.int8)

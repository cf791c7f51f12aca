"""Search and duplicates. Vectors find the candidates, and the model scores those as it scores any pair."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dlstm.models.engine import Engine
from dlstm.support.arrays import Array
from dlstm.support.errors import DlstmError
from dlstm.support.messages import in_blocks

TILE = 64
CELLS = 20_000_000  # distances at a time
SEARCHED = 50  # candidates for a query, at least
# A sentence's neighbours are scored in rounds, for as long as one of the last round came near the threshold.
ROUNDS, NEAR = (2, 4, 8, 16, 32), 0.1


class Hit(NamedTuple):
    index: int  # type: ignore[assignment]  # in place of tuple.index
    text: str
    score: float


def matrix(engine: Engine, firsts: Sequence[str], seconds: Sequence[str]) -> Array:
    # In tiles, so that a sentence is read once for many pairs.
    tiles = (
        (first, second)
        for start in range(0, len(seconds), TILE)
        for first in firsts
        for second in seconds[start : start + TILE]
    )
    scores = engine.scores(tiles, len(firsts) * len(seconds))
    widths = [len(seconds[start : start + TILE]) for start in range(0, len(seconds), TILE)]
    parts = np.split(scores, len(firsts) * np.cumsum(widths, dtype=int))
    return np.hstack(
        [
            np.empty((len(firsts), 0)),
            *(part.reshape(len(firsts), width) for part, width in zip(parts, widths, strict=False)),
        ]
    )


def search(engine: Engine, queries: Sequence[str], sentences: Sequence[str], top: int) -> list[list[Hit]]:
    """Of equal scores, the earlier sentence comes first."""
    if not queries or not sentences:
        return [[] for _ in queries]
    places = _places(sentences)
    texts = list(places)
    count = min(max(engine.scorer.cheap_pairs // len(queries), SEARCHED, 2 * top), len(texts))
    if count == len(texts):
        candidates = np.broadcast_to(np.arange(count), (len(queries), count))
    else:
        points = engine.positions(texts)
        candidates = nearest(engine.positions(queries), points, count)
    pairs = np.column_stack([np.repeat(np.arange(len(queries)), count), candidates.ravel()])
    scores = _scores(engine, queries, texts, pairs).reshape(candidates.shape)
    found = []
    for own, own_scores in zip(candidates, scores, strict=True):
        best = np.lexsort((own, -own_scores))[:top]
        hits = [
            Hit(at, texts[own[n]], float(own_scores[n])) for n in best for at in places[texts[own[n]]][:top]
        ]
        found.append(sorted(hits, key=lambda hit: (-hit.score, hit.index))[:top])
    return found


def duplicates(engine: Engine, sentences: Sequence[str], threshold: float | None) -> list[list[int]]:
    """Groups of indices. Each sentence of a group scores `threshold` or more with another one of it."""
    places = _places(sentences)
    texts, (low, high) = list(places), engine.manifest.score_range
    threshold = engine.default_threshold if threshold is None else threshold
    if not low < threshold <= high:
        raise DlstmError(
            f"The threshold is {threshold:g}, and this model scores from {low:g} to {high:g}. "
            f"Give one between them, such as {low + 0.75 * (high - low):g}."
        )
    if not texts:
        return []
    groups = np.arange(len(texts))
    if len(texts) * (len(texts) - 1) // 2 <= engine.scorer.cheap_pairs:
        pairs = np.column_stack(np.triu_indices(len(texts), 1))
        groups = _merged(groups, pairs[_scores(engine, texts, texts, pairs) >= threshold])
    else:
        points = engine.positions(texts)
        neighbours = nearest(points, points, min(ROUNDS[-1] + 1, len(texts)))
        active, first_round = np.arange(len(texts)), 2 * engine.scorer.cheap_pairs // len(texts)
        ends = [max(end, first_round) + 1 for end in ROUNDS]  # a sentence is its own nearest
        for start, end in zip([0, *ends], ends, strict=False):
            if not (others := neighbours[active, start:end]).size:
                continue
            pairs = np.sort(np.column_stack([np.repeat(active, others.shape[1]), others.ravel()]))
            is_open = groups[pairs[:, 0]] != groups[pairs[:, 1]]
            distinct, inverse = np.unique(pairs[is_open], axis=0, return_inverse=True)
            scores = np.where(pairs[:, 0] == pairs[:, 1], low, high)
            scores[is_open] = _scores(engine, texts, texts, distinct)[inverse.ravel()]
            groups = _merged(groups, pairs[scores >= threshold])
            active = active[scores.reshape(others.shape).max(1) >= threshold - NEAR * (high - low)]
    members: dict[int, list[int]] = {}
    for group, text in zip(groups.tolist(), texts, strict=True):
        members.setdefault(group, []).extend(places[text])
    return sorted(sorted(own) for own in members.values() if len(own) > 1)


def nearest(queries: Array, points: Array, count: int) -> Array:
    """(queries, count): the indices of the nearest points, nearest first."""
    # The best points lie in the stripes with the best maxima, and a maximum costs far less than a partition.
    depth = max(int((len(points) / count) ** 0.5), 1)
    stripes = -(-len(points) // depth)
    padded = np.zeros((depth * stripes, points.shape[1] + 1), np.float32)
    padded[: len(points)] = np.column_stack([points, -(points * points).sum(1) / 2])
    padded[len(points) :, -1] = -1e30
    found, step = np.empty((len(queries), count), np.int32), max(CELLS // len(padded), 1)
    for rows in in_blocks(range(len(queries)), step, len(queries), "Finding candidates"):
        block = queries[rows]
        closeness = np.column_stack([block, np.ones(len(block), np.float32)]) @ padded.T
        best = np.argpartition(-closeness.reshape(len(block), depth, stripes).max(1), count - 1)[:, :count]
        inside = (best[:, :, None] + stripes * np.arange(depth)).reshape(len(block), -1)
        values = -np.take_along_axis(closeness, inside, 1)
        chosen = np.argpartition(values, count - 1)[:, :count]
        chosen = np.take_along_axis(chosen, np.take_along_axis(values, chosen, 1).argsort(1), 1)
        found[rows] = np.take_along_axis(inside, chosen, 1)
    return found


def _places(sentences: Sequence[str]) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for index, text in enumerate(sentences):
        places.setdefault(text, []).append(index)
    return places


def _scores(engine: Engine, firsts: Sequence[str], seconds: Sequence[str], pairs: Array) -> Array:
    return engine.scores(((firsts[one], seconds[two]) for one, two in pairs), len(pairs))


def _merged(groups: Array, links: Array) -> Array:
    """Each sentence's group, once the groups at the ends of each link are one."""
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import connected_components

    graph = coo_matrix((np.ones(len(links)), tuple(groups[links].T)), (len(groups),) * 2)
    return np.asarray(connected_components(graph, directed=False)[1][groups])

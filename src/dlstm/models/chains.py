"""Groups as chains: if A scores high with B, and B with C, all three are one group."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from dlstm.models.engine import Engine
from dlstm.models.neighbours import nearest
from dlstm.models.pairwise import scores_of
from dlstm.support.arrays import Array

# A sentence's neighbours are scored in rounds, for as long as one of the last round came near the threshold.
ROUNDS, NEAR = (2, 4, 8, 16, 32), 0.1


def chains(engine: Engine, texts: Sequence[str], threshold: float) -> Array:
    """For each of the distinct texts, the first of its group."""
    groups, (low, high) = np.arange(len(texts)), engine.manifest.score_range
    if len(texts) * (len(texts) - 1) // 2 <= engine.scorer.cheap_pairs:
        pairs = np.column_stack(np.triu_indices(len(texts), 1))
        groups = _merged(groups, pairs[scores_of(engine, texts, texts, pairs) >= threshold])
    else:
        positions = engine.positions(texts)
        neighbours, _ = nearest(positions, positions, ROUNDS[-1] + 1)
        active, first_round = np.arange(len(texts)), 2 * engine.scorer.cheap_pairs // len(texts)
        ends = [max(end, first_round) + 1 for end in ROUNDS]  # a sentence is its own nearest
        for start, end in zip([0, *ends], ends, strict=False):
            if not (others := neighbours[active, start:end]).size:
                continue
            pairs = np.sort(np.column_stack([np.repeat(active, others.shape[1]), others.ravel()]))
            is_open = groups[pairs[:, 0]] != groups[pairs[:, 1]]
            distinct, inverse = np.unique(pairs[is_open], axis=0, return_inverse=True)
            scores = np.where(pairs[:, 0] == pairs[:, 1], low, high)
            scores[is_open] = scores_of(engine, texts, texts, distinct)[inverse.ravel()]
            groups = _merged(groups, pairs[scores >= threshold])
            active = active[scores.reshape(others.shape).max(1) >= threshold - NEAR * (high - low)]
    _, firsts, numbers = np.unique(groups, return_index=True, return_inverse=True)
    return np.asarray(firsts[numbers])


def _merged(groups: Array, links: Array) -> Array:
    """Each sentence's group, once the groups at the ends of each link are one."""
    graph = coo_matrix((np.ones(len(links)), tuple(groups[links].T)), (len(groups),) * 2)
    return np.asarray(connected_components(graph, directed=False)[1][groups])

"""From a chunk-by-chunk matrix to links: Hungarian matching, then satellites."""

import numpy as np

from dlstm.support.arrays import Array
from dlstm.text.chunked import ChunkedPair, Link

Group = tuple[list[int], list[int]]  # the chunks of one link, by their numbers in each sentence


def main_nodes(strength: Array, threshold: float) -> list[Group]:
    from scipy.optimize import linear_sum_assignment  # most of a second, which labelling stages can spare

    gain = np.maximum(strength - threshold, 0)
    return [
        ([row], [column])
        for row, column in zip(*linear_sum_assignment(gain, maximize=True), strict=True)
        if gain[row, column] > 0
    ]


def add_satellites(groups: list[Group], attraction: tuple[Array, Array], threshold: float) -> None:
    """Let each chunk that is left over join a link, strongest first. No link becomes many-to-many.

    `attraction[side][chunk, partner]` says how well a chunk of that side fits a chunk of the other.
    """
    free = [
        set(range(len(attraction[side]))).difference(*(group[side] for group in groups)) for side in (0, 1)
    ]
    candidates = [
        (value, side, chunk, group)
        for side in (0, 1)
        for chunk in sorted(free[side])
        for group in groups
        if (value := attraction[side][chunk, group[1 - side][0]]) > threshold
    ]
    for _, side, chunk, group in sorted(candidates, key=lambda candidate: -candidate[0]):
        if chunk in free[side] and len(group[1 - side]) == 1:
            group[side].append(chunk)
            free[side].remove(chunk)


def link_groups(pair: ChunkedPair, groups: list[Group]) -> ChunkedPair:
    """The links are EQUI at 5 until a model labels them."""

    def tokens(group: Group, side: int) -> tuple[int, ...]:
        return tuple(sorted(index for chunk in group[side] for index in pair.chunks[side][chunk]))

    return pair.with_links(Link(tokens(group, 0), tokens(group, 1)) for group in groups)

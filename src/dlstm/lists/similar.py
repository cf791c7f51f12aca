"""Rows that are similar. Vectors find a row's candidates among the kept rows, and the model judges those."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dlstm.lists.neighbours import NONE, Neighbours, best_columns
from dlstm.lists.same import Cells, Sameness, joined
from dlstm.lists.telling_apart import differ_in_codes, hold_up
from dlstm.models.engine import Engine
from dlstm.support.arrays import Array
from dlstm.support.messages import in_blocks
from dlstm.text.cells import is_missing

BLOCK = 2048  # rows that are settled together
# A row's neighbours are scored in rounds, for as long as none fits and one came near the threshold.
ROUNDS, NEAR = (1, 2, 4, 8, 16), 0.1
HIGHEST_FLOOR = 0.7  # for the cosine of a candidate, however high the threshold

Positions = Callable[[Sequence[str]], Array]
RowPair = tuple[int, int]  # a kept row, and one that is compared with it


class Similar(NamedTuple):
    kept: int
    score: float


class Judge:
    """Compares rows column by column, so that a long column which they share cannot hide a short one."""

    def __init__(self, engine: Engine, rows: Sequence[Cells], sameness: Sameness) -> None:
        self.engine, self.rows, self._sameness = engine, rows, sameness

    def scores(self, pairs: Sequence[RowPair]) -> Array:
        """For each pair, that of its least alike column."""
        owners, texts = self._cell_pairs(pairs)
        scores = np.full(len(pairs), float(self.engine.manifest.score_range[1]))
        np.minimum.at(scores, owners, self.engine.scores(texts, len(texts)))
        return scores

    def may_match(self, kept: int, row: int) -> bool:
        return not any(
            is_missing(one) or is_missing(two) or differ_in_codes(one, two)
            for one, two in self._cells(kept, row)
        )

    def hold_up(self, pairs: Sequence[RowPair], threshold: float) -> Array:
        owners, texts = self._cell_pairs(pairs)
        return ~np.isin(np.arange(len(pairs)), owners[~hold_up(self.engine, texts, threshold)])

    def _cells(self, kept: int, row: int) -> Iterable[tuple[str, str]]:
        """The columns that need a model's verdict."""
        pairs = [(one, two) for one, two in zip(self.rows[kept], self.rows[row], strict=True) if one != two]
        return (
            pairs
            if len(self.rows[row]) == 1
            else [pair for pair in pairs if not self._sameness.are_same(*pair)]
        )

    def _cell_pairs(self, pairs: Sequence[RowPair]) -> tuple[Array, list[tuple[str, str]]]:
        found = [(owner, texts) for owner, pair in enumerate(pairs) for texts in self._cells(*pair)]
        return np.array([owner for owner, _ in found], int), [texts for _, texts in found]


class Finder:
    """In order, each row is kept or joins a kept row of its part. With `known`, only the rows before it are kept."""

    def __init__(
        self, judge: Judge, threshold: float, positions: Positions, known: int, same: Mapping[int, int]
    ) -> None:
        """A row that is the `same` as a kept one joins it, whatever their score."""
        self._same = same
        self._judge, self._threshold, self._positions, self._known = judge, threshold, positions, known
        self._found: dict[int, Similar] = {}

    def find(self, rows: Array, parts: Array) -> dict[int, Similar]:
        """`rows` are those that take part, and `parts` has a number for each."""
        engine, order = self._judge.engine, np.argsort(parts, kind="stable")
        # A short list can afford more candidates from the start, and a very short one all pairs.
        affordable = 2 * engine.scorer.cheap_pairs // max(len(rows), 1)
        ends = sorted({max(end, min(affordable, len(rows))) for end in ROUNDS})
        leeway = engine.scorer.cosine_leeway
        least = (
            -2
            if affordable >= len(rows) - 1
            else min(float(engine.share(self._threshold)) - leeway, HIGHEST_FLOOR)
        )
        sizes, kept, open_part = np.bincount(parts), Neighbours(0, 0), -1
        for block in in_blocks(
            order, min(BLOCK, engine.scorer.cheap_pairs), len(rows), "Finding similar rows"
        ):
            own, own_parts = rows[block], parts[block]
            vectors = self._positions([joined(self._judge.rows[row]) for row in own.tolist()]).astype(
                np.float32
            )
            asks, takes = own >= self._known, (own < self._known) | (self._known == 0)
            is_earlier = np.tri(len(own), k=-1, dtype=bool) & (own_parts[:, None] == own_parts) & takes
            cosines = np.where(is_earlier[asks], vectors[asks] @ vectors.T, -np.inf)
            near = best_columns(cosines, min(ends[-1], len(own)))
            # Only the block's first part can have rows in earlier blocks.
            far, far_cosines = kept.nearest(vectors[asks], ends[-1], least)
            far_cosines[own_parts[asks] != open_part] = -np.inf
            cosines = np.hstack([far_cosines, np.take_along_axis(cosines, near, 1)])
            candidates = np.where(cosines >= least, np.hstack([far, own[near]]), NONE)
            self._settle(
                own[asks], np.take_along_axis(candidates, np.argsort(-cosines, kind="stable"), 1), ends
            )
            if own_parts[-1] != open_part:
                kept, open_part = Neighbours(sizes[own_parts[-1]], vectors.shape[1]), own_parts[-1]
            is_kept = takes & (own_parts == open_part) & [row not in self._found for row in own.tolist()]
            kept.add(own[is_kept], vectors[is_kept])
        return self._found

    def _settle(self, rows: Array, candidates: Array, ends: Sequence[int]) -> None:
        """A row waits while one of its next candidates is unsettled, since only a kept row can take it."""
        waiting = {
            row: (0, [other for other in others if other != NONE and self._judge.may_match(other, row)])
            for row, others in zip(rows.tolist(), candidates.tolist(), strict=True)
            if others[0] != NONE or row in self._same
        }
        sizes, (low, high) = np.diff([0, *ends]).tolist(), self._judge.engine.manifest.score_range
        while waiting:  # all rows that can go on share one call of the model, whatever their rounds
            asked = {}
            for row, (turn, others) in list(waiting.items()):
                if (twin := self._same.get(row)) is not None and twin not in self._found:
                    if twin not in waiting:
                        self._found[row] = Similar(twin, high)
                        del waiting[row]
                    continue
                kept = (other for other in others if other not in self._found)
                if waiting.keys().isdisjoint(next_ones := list(itertools.islice(kept, sizes[turn]))):
                    asked[row] = next_ones
            pairs = [(other, row) for row, others in asked.items() for other in others]
            scores = dict(zip(pairs, self._judge.scores(pairs).tolist(), strict=True))
            self._take_nearest({pair: score for pair, score in scores.items() if score >= self._threshold})
            close = {
                row for (_, row), score in scores.items() if score >= self._threshold - NEAR * (high - low)
            }
            for row, next_ones in asked.items():
                turn, others = waiting.pop(row)
                if row in close and row not in self._found and turn + 1 < len(sizes):
                    waiting[row] = turn + 1, others[others.index(next_ones[-1]) + 1 :]

    def _take_nearest(self, fitting: dict[RowPair, float]) -> None:
        """Each row takes the first of its pairs that holds up."""
        while best := list(
            {pair[1]: pair for pair in reversed(fitting) if pair[1] not in self._found}.values()
        ):
            for (kept, row), holds in zip(best, self._judge.hold_up(best, self._threshold), strict=True):
                score = fitting.pop((kept, row))
                if holds:
                    self._found[row] = Similar(kept, score)

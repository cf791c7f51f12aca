"""Duplicates of both kinds. Rows that are the same are grouped first, and a model then compares those groups."""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dlstm.files.limits import MAX_CHARACTERS, NOT_TEXT
from dlstm.lists.same import Cells, Sameness, has_value, joined
from dlstm.lists.similar import Finder, Judge, Positions
from dlstm.models.engine import Engine


class Match(NamedTuple):
    kept: int
    is_same: bool
    score: float | None  # None for rows that are too long to score


def is_scorable(cells: Cells) -> bool:
    return has_value(cells) and len(text := joined(cells)) <= MAX_CHARACTERS and not NOT_TEXT.search(text)


class Duplicates:
    """An earlier row is kept rather than a later one.

    Only rows with equal `parts` are compared. With `known`, the rows from there on are compared with those before it.
    """

    def __init__(
        self, rows: Sequence[Cells], parts: Sequence[Hashable] | None = None, known: int = 0
    ) -> None:
        numbers: dict[Hashable, int] = {}
        self._parts = [numbers.setdefault(part, len(numbers)) for part in parts or [None] * len(rows)]
        self._rows, self._known, self._sameness = rows, known, Sameness(rows)
        self.same = self._sameness.find(self._parts, known)  # each row's kept row

    def matches(
        self, engine: Engine, threshold: float | None, drops_similar: bool, positions: Positions | None = None
    ) -> dict[int, Match]:
        """Without a threshold, the same rows alone. `positions` may know the vectors already.

        A row that is the same as a similar one stays under that row, unless that row is to be dropped.
        """
        judge = Judge(engine, self._rows, self._sameness)
        found = {} if threshold is None else self._similar(judge, threshold, positions or engine.positions)
        same = dict(self.same)
        if drops_similar and threshold is not None:
            orphans = [(found[kept].kept, row) for row, kept in same.items() if kept in found]
            heirs: dict[int, int] = {}
            for (kept, row), score in zip(orphans, judge.scores(orphans).tolist(), strict=True):
                dropped = same.pop(row)
                if score >= threshold:
                    found[row] = Match(kept, False, score)
                elif heirs.setdefault(dropped, row) != row:
                    same[row] = heirs[dropped]
        pairs = [
            (kept, row)
            for row, kept in same.items()
            if self._rows[row] == self._rows[kept]
            or (is_scorable(self._rows[row]) and is_scorable(self._rows[kept]))
        ]
        scores = dict(zip(pairs, judge.scores(pairs).tolist(), strict=True))
        return found | {row: Match(kept, True, scores.get((kept, row))) for row, kept in same.items()}

    def _similar(self, judge: Judge, threshold: float, positions: Positions) -> dict[int, Match]:
        rows = np.flatnonzero(
            [row not in self.same and is_scorable(cells) for row, cells in enumerate(self._rows)]
        )
        found = Finder(judge, threshold, positions, self._known).find(rows, np.array(self._parts, int)[rows])
        return {row: Match(kept, False, score) for row, (kept, score) in found.items()}


def groups_of(kept_rows: Mapping[int, int]) -> list[list[int]]:
    """Each begins with its kept row."""
    groups: dict[int, list[int]] = {}
    for row, kept in sorted(kept_rows.items()):
        groups.setdefault(kept, [kept]).append(row)
    return sorted(groups.values())

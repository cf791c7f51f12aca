"""Duplicates of both kinds. Rows that are the same are grouped first, and a model then compares those groups."""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dlstm.files.limits import MAX_CHARACTERS, NOT_TEXT
from dlstm.lists.same import Cells, Sameness, has_value, joined
from dlstm.lists.similar import Finder, Judge, Positions, Similar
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

        A row that is the same as a similar one stays under that row. If that row is dropped, it is judged on its own.
        """
        judge, same, found = Judge(engine, self._rows, self._sameness), dict(self.same), dict[int, Similar]()
        if threshold is not None:
            firsts = self._first_identical() if drops_similar else {}
            settled = {row for row in same if firsts.get(row) != row}
            rows = np.flatnonzero(
                [row not in settled and is_scorable(own) for row, own in enumerate(self._rows)]
            )
            finder = Finder(judge, threshold, positions or engine.positions, self._known, self.same)
            found = finder.find(rows, np.array(self._parts, int)[rows])
            for row, first in firsts.items():
                if same[row] in found:
                    del same[row]
                    if first in found:
                        found[row] = found[first]
                    elif first != row:
                        same[row] = first
        pairs = [(kept, row) for row, kept in same.items() if self._can_score(kept, row)]
        scores = dict(zip(pairs, judge.scores(pairs).tolist(), strict=True))
        similar = {row: Match(kept, False, score) for row, (kept, score) in found.items()}
        return similar | {row: Match(kept, True, scores.get((kept, row))) for row, kept in same.items()}

    def _first_identical(self) -> dict[int, int]:
        """For each row that is the same as another, the first that has its very cells."""
        firsts: dict[tuple[int, Cells], int] = {(kept, self._rows[kept]): kept for kept in self.same.values()}
        return {row: firsts.setdefault((kept, self._rows[row]), row) for row, kept in self.same.items()}

    def _can_score(self, *rows: int) -> bool:
        cells = {self._rows[row] for row in rows}
        return len(cells) == 1 or all(map(is_scorable, cells))


def groups_of(kept_rows: Mapping[int, int]) -> list[list[int]]:
    """Each begins with its kept row."""
    groups: dict[int, list[int]] = {}
    for row, kept in sorted(kept_rows.items()):
        groups.setdefault(kept, [kept]).append(row)
    return sorted(groups.values())

"""The duplicates of a file: which of its rows are compared and in what order, and the table of their groups."""

import logging
from collections.abc import Sequence
from typing import Any, NamedTuple

from dlstm.files.list_file import ListFile
from dlstm.files.ordering import ranks
from dlstm.files.sheet import as_text
from dlstm.files.writing import DECIMALS
from dlstm.lists.duplicates import Duplicates, Match, is_scorable
from dlstm.lists.same import Cells, has_value, joined
from dlstm.lists.similar import Positions
from dlstm.lists.wording import differing_words
from dlstm.models.engine import Engine
from dlstm.support.errors import DlstmError
from dlstm.text.cells import is_missing

COLUMNS = ("group", "line", "text", "kept_line", "score", "match", "differs", "drop")

log = logging.getLogger(__name__)


class Order(NamedTuple):
    column: str | None  # None for that of the file
    is_highest_first: bool


class Groups:
    """With `others`, the rows of `file` are compared with theirs and not with each other."""

    def __init__(
        self, file: ListFile, others: Sequence[ListFile], within: Sequence[str], order: Order
    ) -> None:
        self._file, self._others = file, others
        self._owners, self._lines, self._parts = list[ListFile](), list[int](), list[Cells]()
        for own in others:
            self._add(own, list(own.cells), within)
        self._known = len(self._lines)
        self._add(file, _ordered(file, order), within)
        rows = [own.cells[line] for own, line in zip(self._owners, self._lines, strict=True)]
        # Columns can be compared one by one only if all files have as many.
        is_even = len({len(own.chosen) for own in (file, *others)}) == 1
        self._rows = rows if is_even else [(joined(cells),) for cells in rows]
        self._matches: dict[int, Match] = {}

    def scorable(self, file: ListFile) -> dict[int, str]:
        """The texts that a model can read, by line."""
        return {line: joined(cells) for line, cells in file.cells.items() if is_scorable(cells)}

    def find(
        self, engine: Engine, threshold: float | None, drops_similar: bool, positions: Positions | None
    ) -> None:
        self._threshold, self._drops_similar, self._top = (
            threshold,
            drops_similar,
            engine.manifest.score_range[1],
        )
        if self._known or not self._others:
            found = Duplicates(self._rows, self._parts, self._known)
            self._matches = found.matches(engine, threshold, drops_similar, positions)

    def dropped_lines(self) -> set[int]:
        return {
            self._lines[row] for row, match in self._matches.items() if match.is_same or self._drops_similar
        }

    def table(self) -> tuple[list[str], list[list[Any]]]:
        """A kept row of the file itself stands first in its group, and names itself."""
        heads = {row: self._matches.get(match.kept, match).kept for row, match in self._matches.items()}
        numbers = {head: number for number, head in enumerate(sorted(set(heads.values())), 1)}
        with_same = {match.kept for match in self._matches.values() if match.is_same}
        listed = dict(self._matches)
        if not self._others:
            listed |= {head: Match(head, head in with_same, self._top) for head in numbers}
        ours = [*COLUMNS, *["kept_text"] * bool(self._others), *["kept_file"] * (len(self._others) > 1)]
        names, cells = self._file.own_columns({self._lines[row] for row in listed}, ours)
        dropped, rows = self.dropped_lines(), []
        for row in sorted(listed, key=lambda row: (heads.get(row, row), row)):
            match, line = listed[row], self._lines[row]
            text, kept_text = joined(self._rows[row]), joined(self._rows[match.kept])
            values = [
                *(numbers[heads.get(row, row)], line, text, self._lines[match.kept]),
                None if match.score is None else round(match.score, DECIMALS),
                "same" if match.is_same else "similar",
                differing_words(kept_text, text) if text != kept_text else "",
                "yes" if line in dropped else "no",
                *(kept_text, self._owners[match.kept].sheet.name),
            ]
            rows.append([*values[: len(ours)], *cells[line]])
        return [*ours, *names], rows

    def summary(self) -> str:
        same = sum(match.is_same for match in self._matches.values())
        similar, start = (
            len(self._matches) - same,
            f"Rows: {len(self._file.cells):,}. Dropped as the same: {same:,}.",
        )
        if self._threshold is None:
            return f"{start} Similar rows were not looked for."
        fate = "Dropped" if self._drops_similar else "Kept"
        summary = f"{start} {fate} as only similar, from a score of {self._threshold:g}: {similar:,}."
        if self._drops_similar or not similar:
            return summary
        return (
            f"{summary}\nTo drop some of those, change `drop` in the groups and give that file to --reviewed. "
            f"To drop them all, say --threshold {self._threshold:g}."
        )

    def _add(self, file: ListFile, lines: list[int], within: Sequence[str]) -> None:
        columns = [file.column(name, "--within") for name in within]
        parts = {line: tuple(as_text(column[line]) for column in columns) for line in lines}
        usable = [
            line for line in lines if has_value(file.cells[line]) and not any(map(is_missing, parts[line]))
        ]
        if left_out := set(lines).difference(usable):
            log.info(
                "%s: it has no value, so it duplicates nothing and is kept (%d such rows in all)",
                file.sheet.where(min(left_out)),
                len(left_out),
            )
        for line in (line for line in usable if not is_scorable(file.cells[line])):
            log.warning(
                "%s: it is too long to score, so only an identical row duplicates it", file.sheet.where(line)
            )
        self._owners += [file] * len(usable)
        self._lines += usable
        self._parts += map(parts.__getitem__, usable)


def _ordered(file: ListFile, order: Order) -> list[int]:
    """Rows without a value come last."""
    if order.column is None:
        return list(file.cells)
    values = file.column(order.column, "--prefer")
    places = ranks({line: values[line] for line in file.cells}, file.sheet, order.column)
    if not places:
        raise DlstmError(
            f"{file.sheet.name}: the column {order.column} has no values. Name another with --prefer."
        )
    sign = -1 if order.is_highest_first else 1
    return sorted(file.cells, key=lambda line: (line not in places, sign * places.get(line, 0)))

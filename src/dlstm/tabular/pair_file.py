"""Find the header and the two sentence columns of a sheet."""

import itertools
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from dlstm.support.errors import DlstmError
from dlstm.tabular.names import NAMES, normal, sentence_names
from dlstm.tabular.opening import open_sheet
from dlstm.tabular.sheet import Layout, Row, Sheet, as_text

LOOK_AHEAD = 100
NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?")
HOW_TO_NAME = "Name the sentence columns with --first and --second, by name or by number"

log = logging.getLogger(__name__)


class PairFile:
    def __init__(self, sheet: Sheet, layout: Layout) -> None:
        self.sheet, self.layout = sheet, layout
        self.empty_rows: set[int] = set()  # of those that `rows` skipped, the ones that had cells
        if (layout.first is None) != (layout.second is None):
            raise DlstmError("Give both --first and --second, or neither.")
        head = list(itertools.islice((row for row in sheet.rows() if not row.is_blank), LOOK_AHEAD))
        if not head and not sheet.columns:
            raise DlstmError(f"{sheet.name} is empty. It should have a row for each pair of sentences.")
        self._header = Row(0, sheet.columns) if sheet.columns else self._find_header(head)
        self.has_header = self._header is not None
        if self._header:
            self._start = self._header.line + 1
            self.columns = [as_text(cell) for cell in self._header.cells]
        else:
            self._start = next((row.line for row in head if _filled(row) > 1), head[0].line)
            self._start = min([self._start, *(row.line for row in head if len(row.cells) > 1)])
            self.columns = [""] * max(len(row.cells) for row in head)
        for row in head:
            if row.line < self._start and row is not self._header:
                log.info(
                    "%s: taken for a title, not a pair: %.60s", sheet.where(row.line), as_text(row.cells[0])
                )
        self.sample = [row for row in head if row.line >= self._start]
        if sheet.unit == "row":  # in a workbook, a column may well have no name
            self.columns += [""] * (
                max((len(row.cells) for row in self.sample), default=0) - len(self.columns)
            )
        self.first, self.second = self._sentence_columns()
        if not self.has_header:
            self.columns = [f"column{number}" for number in range(1, len(self.columns) + 1)]
            self.columns[self.first], self.columns[self.second] = "sentence1", "sentence2"

    def rows(self) -> Iterator[Row]:
        """Every row below the header, each as wide as `columns`. Where blank rows are layout, without them."""
        width = len(self.columns)
        for row in self.sheet.rows():
            if row.line < self._start:
                continue
            if row.is_blank and not self.sheet.columns:
                if len(row.cells) > 1:
                    self.empty_rows.add(row.line)
                continue
            if any(map(as_text, row.cells[width:])):
                raise DlstmError(
                    f"{self.sheet.where(row.line)}: {len(row.cells)} cells, where the file has {width} columns. "
                    "Put a cell that holds the delimiter in quotes, or add the missing column's name."
                )
            yield Row(row.line, row.cells[:width] + [None] * (width - len(row.cells)))

    def sentences(self, row: Row) -> tuple[str, str]:
        return as_text(row.cells[self.first]), as_text(row.cells[self.second])

    def column(self, given: str) -> int:
        """The index of a column that the user gave by name or number."""
        for same in (str.__eq__, lambda one, other: normal(one) == normal(other)):
            found = [index for index, name in enumerate(self.columns) if name and same(name, given)]
            if len(found) == 1:
                return found[0]
            if found:
                raise DlstmError(
                    f"{self.sheet.name} has {len(found)} columns named {given!r}. Give the one you mean by its number."
                )
        if given.isdecimal() and 1 <= int(given) <= len(self.columns):
            return int(given) - 1
        known = ", ".join(self.columns) if self.has_header else f"1 to {len(self.columns)}, with no header"
        raise DlstmError(f"{self.sheet.name} has no column {given!r}. Its columns are {known}.")

    def values(self, column: int) -> list[str]:
        """The filled cells among the first rows."""
        return [
            text for row in self.sample if column < len(row.cells) and (text := as_text(row.cells[column]))
        ]

    def _find_header(self, head: Sequence[Row]) -> Row | None:
        if self.layout.header is False:
            return None
        # A title may stand above the header. It does not look like a pair: two cells of several words.
        for position, row in enumerate(head):
            if sentence_names(row.cells, self.layout):
                above = [
                    other
                    for other in head[:position]
                    if sum(len(as_text(cell).split()) > 2 for cell in other.cells) > 1
                ]
                if len(above) < 2:
                    return row
        first, *rest = [row for row in head if _filled(row) > 1] or head
        names = [as_text(cell) for cell in first.cells]
        is_named = self.layout.first is not None and not self.layout.first.isdecimal()
        if self.layout.header or is_named:
            return first
        has_numbers_below = any(
            name
            and not NUMBER.fullmatch(name)
            and rest
            and all(column < len(row.cells) and NUMBER.fullmatch(as_text(row.cells[column])) for row in rest)
            for column, name in enumerate(names)
        )
        is_terse = not any(len(name.split()) > 2 or NUMBER.fullmatch(name) for name in names)
        if is_terse and (has_numbers_below or any(normal(name) in ("id", *NAMES["score"]) for name in names)):
            return first
        if is_terse and (_filled(first) > 1 and not any(" " in name for name in names)):
            raise DlstmError(
                f"{self.sheet.where(first.line)}: {', '.join(names)} could be a header or a pair. "
                f"{HOW_TO_NAME}, and say --header or --no-header."
            )
        return None

    def _sentence_columns(self) -> tuple[int, int]:
        layout = self.layout
        named = (
            (layout.first, layout.second)
            if layout.first and layout.second
            else sentence_names(self.columns, layout)
        )
        if named:
            first, second = map(self.column, named)
            if first == second:
                raise DlstmError("--first and --second name the same column. Name two different ones.")
            return first, second
        everything = range(len(self.columns))
        prose = [
            column
            for column in everything
            if 2 * sum(" " in value for value in self.values(column)) > len(self.values(column))
        ]
        words = [column for column in everything if not all(map(NUMBER.fullmatch, self.values(column)))]
        for candidates in (prose, words):
            if len(candidates) == 2:
                log.info(
                    "%s: the sentences are taken from columns %d and %d",
                    self.sheet.name,
                    *(index + 1 for index in candidates),
                )
                return candidates[0], candidates[1]
        if len(self.columns) < 2:
            raise DlstmError(
                f"{self.sheet.name} has one column, and a pair needs two. "
                "Separate them by tabs or commas, or give --delimiter."
            )
        shown = (
            f"the columns {', '.join(self.columns)}"
            if self.has_header
            else f"its {len(self.columns)} columns"
        )
        raise DlstmError(
            f"{self.sheet.name}: cannot tell which two of {shown} hold the sentences. {HOW_TO_NAME}."
        )


def _filled(row: Row) -> int:
    return sum(map(bool, map(as_text, row.cells)))


@contextmanager
def open_pairs(path: Path, layout: Layout) -> Iterator[PairFile]:
    with open_sheet(path, layout) as sheet:
        file = PairFile(sheet, layout)
        yield file
        if file.empty_rows:
            log.info(
                "%s: skipped as blank (%d in all)", sheet.where(min(file.empty_rows)), len(file.empty_rows)
            )

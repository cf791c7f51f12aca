"""A sheet as a table: its header, its columns and its rows."""

import functools
import itertools
import logging
from collections import Counter
from collections.abc import Iterator

from dlstm.files.columns import Column
from dlstm.files.limits import MAX_CELL, TITLE_ROWS, check_width, long_cell
from dlstm.files.names import normal
from dlstm.files.sheet import Layout, Row, Sheet, as_text
from dlstm.support.errors import DlstmError

log = logging.getLogger(__name__)


class TableFile:
    def __init__(self, sheet: Sheet, layout: Layout, head: list[Row], header: Row | None) -> None:
        self.sheet, self.layout, self._header = sheet, layout, header
        self.has_header = header is not None
        self.columns = [as_text(cell) for cell in header.cells] if header else []
        # A title is one cell, which a spreadsheet pads. Among two columns, that is a row with a gap.
        full = [row for row in head if len(row.texts) > 1 or len(row.cells) == 2]
        self._start = header.line + 1 if header else (full if 2 * len(full) >= len(head) else head)[0].line
        self.titles = [row for row in head if row.line < self._start and row is not header]
        for row in self.titles:
            log.info("%s: taken for a title: %.60s", sheet.where(row.line), " ".join(row.texts))
        self._measure()
        if not header:
            self.columns = [f"column{number}" for number in range(1, len(self.columns) + 1)]

    def rows(self) -> Iterator[Row]:
        """Every row below the header, each as wide as `columns`. Where blank rows are layout, without them."""
        width = len(self.columns)
        for row in self.sheet.rows():
            if row.line >= self._start and (self.sheet.columns or not row.is_blank):
                yield Row(row.line, row.cells[:width] + [None] * (width - len(row.cells)))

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

    @functools.cached_property
    def survey(self) -> list[Column]:
        columns = [Column(number, name * self.has_header) for number, name in enumerate(self.columns, 1)]
        for row in itertools.filterfalse(self.is_header_again, self.rows()):
            for column, cell in zip(columns, row.cells, strict=True):
                column.add(cell)
        return columns

    def is_header_again(self, row: Row) -> bool:
        """As when two files were joined end to end."""
        return self.has_header and all(map(str.__eq__, self.columns, map(as_text, row.cells)))

    def _measure(self) -> None:
        """Widen `columns` to the widest row, and report the rows that do not fit."""
        sheet, named = self.sheet, len(self.columns)
        widths: Counter[int] = Counter()
        widest, blank, cut = Row(0, []), [], []
        for row in _checked(sheet):
            if row.line < self._start:
                continue
            if row.is_blank:
                blank += [row.line] if len(row.cells) > 1 and not sheet.columns else []
                continue
            widths[len(row.cells)] += 1
            cut += [(row.line, len(row.cells))] if row.is_cut else []
            if self.has_header and sheet.unit != "row" and any(map(as_text, row.cells[named:])):
                raise _too_wide(sheet, row.line, len(row.cells), named)
            widest = row if len(row.cells) > len(widest.cells) else widest
        self.is_ragged = len(widths) > 1
        if not self.has_header or sheet.unit == "row":  # in a workbook, a column may well have no name
            self.columns += [""] * (len(widest.cells) - named)
        if not self.has_header and sheet.delimiter and self.is_ragged:
            usual = max(sorted(widths), key=widths.__getitem__)
            for line, width in cut:
                if width > usual:
                    raise _too_wide(sheet, line, width, usual)
            if len(widest.cells) > usual:
                # The user's word, or a known corpus's layout, says that the sentences stay in their columns.
                log.log(
                    logging.INFO if self.layout.first else logging.WARNING,
                    "%s: %d cells, where most rows have %d. In all such rows, the last are taken for extra columns",
                    sheet.where(widest.line),
                    len(widest.cells),
                    usual,
                )
        for line, _ in [] if self._header and self._header.is_cut else cut:
            log.warning(
                "%s: a comma between two words is taken to end a cell. If it belongs to the sentence, "
                "put the sentence in quotes",
                sheet.where(line),
            )
        if blank:
            log.info("%s: skipped as blank (%d in all)", sheet.where(blank[0]), len(blank))


def head_of(sheet: Sheet) -> list[Row]:
    """The first rows that are not blank."""
    head = list(itertools.islice((row for row in _checked(sheet) if not row.is_blank), TITLE_ROWS))
    if not head and not sheet.columns:
        raise DlstmError(f"{sheet.name} is empty. It should have a row for each sentence or pair.")
    return head


def _checked(sheet: Sheet) -> Iterator[Row]:
    for row in sheet.rows():
        where = sheet.where(row.line)
        check_width(len(row.cells), where)
        if any(isinstance(cell, str | bytes) and len(cell) > MAX_CELL for cell in row.cells):
            raise long_cell(where)
        yield row


def _too_wide(sheet: Sheet, line: int, cells: int, columns: int) -> DlstmError:
    return DlstmError(
        f"{sheet.where(line)}: {cells} cells, where the file has {columns} columns. "
        "Put a cell that holds the delimiter in quotes, or give the file a header that names every column."
    )

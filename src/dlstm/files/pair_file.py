"""A sheet as a table of pairs: its header, its rows and its two sentence columns."""

import functools
import itertools
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from dlstm.files.columns import Column, find_header, parts, sentence_columns
from dlstm.files.limits import MAX_CELL, check_width, long_cell
from dlstm.files.names import PLAIN_NAMES, STS_INPUT_NAME, normal, sentence_names
from dlstm.files.opening import read_sheet, rereadable
from dlstm.files.sheet import Layout, Row, Sheet, as_text, is_text
from dlstm.support.errors import DlstmError
from dlstm.support.messages import summed_up

TITLE_ROWS = 100  # a header is looked for this far down
# Genre, file, year, id and score stand before the sentences.
STS_BENCHMARK_ROW = re.compile(r"[\w-]+\t[\w.-]+\t\d{4}\w*\t\d+\t\d([.,]\d+)?\t.+\t")


log = logging.getLogger(__name__)


class PairFile:
    def __init__(self, sheet: Sheet, layout: Layout) -> None:
        if (layout.first is None) != (layout.second is None):
            raise DlstmError("Give both --first and --second, or neither.")
        head = list(itertools.islice((row for row in _checked(sheet) if not row.is_blank), TITLE_ROWS))
        if not head and not sheet.columns:
            raise DlstmError(f"{sheet.name} is empty. It should have a row for each pair of sentences.")
        self.sheet, self.layout = sheet, layout if sheet.columns else _with_corpus_layout(layout, sheet, head)
        self._header = Row(0, sheet.columns) if sheet.columns else find_header(sheet, head, self.layout)
        self.has_header = self._header is not None
        self.columns = [as_text(cell) for cell in self._header.cells] if self._header else []
        if self._header:
            self._start = self._header.line + 1
        else:
            # A title is one cell, which a spreadsheet pads. Among two columns, that is a pair with a gap.
            pairs = [row for row in head if len(row.texts) > 1 or len(row.cells) == 2]
            self._start = (pairs if 2 * len(pairs) >= len(head) else head)[0].line
        self.titles = [row for row in head if row.line < self._start and row is not self._header]
        for row in self.titles:
            log.info("%s: taken for a title, not a pair: %.60s", sheet.where(row.line), " ".join(row.texts))
        self.reserved: set[int] = set()  # the indices of columns that hold no gold, whatever their names
        self._measure()
        self.first, self.second = self._sentence_columns()
        if not self.has_header:
            self.columns = [f"column{number}" for number in range(1, len(self.columns) + 1)]
            if self.first != self.second:
                self.columns[self.first], self.columns[self.second] = "sentence1", "sentence2"

    def rows(self) -> Iterator[Row]:
        """Every row below the header, each as wide as `columns`. Where blank rows are layout, without them."""
        width = len(self.columns)
        for row in self.sheet.rows():
            if row.line >= self._start and (self.sheet.columns or not row.is_blank):
                yield Row(row.line, row.cells[:width] + [None] * (width - len(row.cells)))

    def sentences(self, row: Row) -> tuple[str, str]:
        """Where `fault` finds one, a sentence is empty."""
        if self._is_header_again(row):
            return "", ""
        cells = row.cells[self.first], row.cells[self.second]
        if self.first == self.second:
            both = parts(cells[0])
            return (both[0], both[1]) if len(both) == 2 else ("", "")
        first, second = (as_text(cell) if is_text(cell) else "" for cell in cells)
        return first, second

    def fault(self, row: Row) -> str | None:
        """Why the row has no pair."""
        if all(self.sentences(row)):
            return None
        if self._is_header_again(row):
            return "it repeats the header"
        if self.first == self.second:
            return f"the cell of {self.columns[self.first]} does not hold two sentences, each on a line"
        for cell in row.cells[self.first], row.cells[self.second]:
            if as_text(cell) and not is_text(cell):
                return f"{as_text(cell)[:60]} is not text"
        return "a sentence is empty"

    def count_checked(self, check: Callable[[str, str], None]) -> int:
        """Read the file before any model is loaded, so that a bad row is refused at once."""
        count = 0
        for row in self.rows():
            count, where = count + 1, self.sheet.where(row.line)
            for sentence in self.sentences(row):
                check(sentence, where)
            if fault := self.fault(row):
                log.warning("%s: %s, so the pair gets no score", where, fault)
        return count

    def column(self, given: str) -> int:
        """The index of a column that the user gave by name or number."""
        for same in (str.__eq__, lambda one, other: normal(one) == normal(other)):
            found = [index for index, name in enumerate(self.columns) if name and same(name, given)]
            if len(found) == 1:
                return found[0]
            if found:
                raise DlstmError(
                    f"{self.sheet.name} has {len(found)} columns named {given!r}. Rename one, or give "
                    "the one you mean by its number, as in --first 1 --second 2."
                )
        if given.isdecimal() and 1 <= int(given) <= len(self.columns):
            return int(given) - 1
        known = ", ".join(self.columns) if self.has_header else f"1 to {len(self.columns)}, with no header"
        raise DlstmError(f"{self.sheet.name} has no column {given!r}. Its columns are {known}.")

    @functools.cached_property
    def survey(self) -> list[Column]:
        columns = [Column(number, name * self.has_header) for number, name in enumerate(self.columns, 1)]
        for row in itertools.filterfalse(self._is_header_again, self.rows()):
            for column, cell in zip(columns, row.cells, strict=True):
                column.add(cell)
        return columns

    def _is_header_again(self, row: Row) -> bool:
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

    def _sentence_columns(self) -> tuple[int, int]:
        if self.layout.first and self.layout.second:
            first, second = self.column(self.layout.first), self.column(self.layout.second)
            if first == second and not self.survey[first].two_sentences:
                raise DlstmError("--first and --second name the same column. Name two different ones.")
            return first, second
        names = sentence_names(self.columns, self.layout)
        named = [(self.column(first), self.column(second)) for first, second in names]
        if len(names) == 1 and names[0] in PLAIN_NAMES:
            return named[0]
        survey = self.survey
        one, other = sentence_columns(survey, [(survey[a], survey[b]) for a, b in named], self.sheet.name)
        return one.number - 1, other.number - 1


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


def _with_corpus_layout(layout: Layout, sheet: Sheet, head: Sequence[Row]) -> Layout:
    """STS files have no header, and notes on their sources beside the sentences."""
    if layout.header or any(sentence_names(row.cells, layout) for row in head[:1]):
        return layout
    fits = [bool(STS_BENCHMARK_ROW.match("\t".join(map(as_text, row.cells)))) for row in head]
    if fits[0] and 2 * sum(fits) > len(fits):
        first, second = layout.first or "6", layout.second or "7"
        return replace(layout, first=first, second=second, score=layout.score or "5", header=False)
    if STS_INPUT_NAME.search(sheet.name) and len(head[0].cells) > 1 and not layout.first:
        return replace(layout, first="1", second="2", header=False)
    return layout


@contextmanager
def open_pairs(path: Path, layout: Layout) -> Iterator[PairFile]:
    """While it is open, repeated warnings are summed up, whichever part of dlstm gives them."""
    with rereadable(path) as (file, name), summed_up():
        yield PairFile(read_sheet(file, name, layout), layout)

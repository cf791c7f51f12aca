"""A sheet as a table of pairs, with its two columns of sentences."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from dlstm.files.columns import find_header, parts, sentence_columns
from dlstm.files.names import PLAIN_NAMES, STS_INPUT_NAME, sentence_names
from dlstm.files.opening import read_sheet, rereadable
from dlstm.files.sheet import Layout, Row, Sheet, as_text, is_text
from dlstm.files.table_file import TableFile, head_of
from dlstm.support.errors import DlstmError
from dlstm.support.messages import summed_up

# Genre, file, year, id and score stand before the sentences.
STS_BENCHMARK_ROW = re.compile(r"[\w-]+\t[\w.-]+\t\d{4}\w*\t\d+\t\d([.,]\d+)?\t.+\t")


log = logging.getLogger(__name__)


class PairFile(TableFile):
    def __init__(self, sheet: Sheet, layout: Layout) -> None:
        if (layout.first is None) != (layout.second is None):
            raise DlstmError("Give both --first and --second, or neither.")
        head = head_of(sheet)
        layout = layout if sheet.columns else _with_corpus_layout(layout, sheet, head)
        super().__init__(sheet, layout, head, find_header(sheet, head, layout))
        self.reserved: set[int] = set()  # the indices of columns that hold no gold, whatever their names
        self.first, self.second = self._sentence_columns()
        if not self.has_header and self.first != self.second:
            self.columns[self.first], self.columns[self.second] = "sentence1", "sentence2"

    def sentences(self, row: Row) -> tuple[str, str]:
        """Where `fault` finds one, a sentence is empty."""
        if self.is_header_again(row):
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
        if self.is_header_again(row):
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

"""A list of texts: plain lines, or some columns of a table."""

import functools
import itertools
import logging
import re
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from dlstm.files.columns import find_header, text_columns
from dlstm.files.delimited import DELIMITERS, read_delimited
from dlstm.files.limits import TITLE_ROWS, check_length
from dlstm.files.names import COLUMN_NAMES, LIST_NAMES, TEXT_WORDS, normal
from dlstm.files.opening import read_typed, rereadable
from dlstm.files.sheet import Layout, Row, Sheet, as_text, is_text
from dlstm.files.table_file import TableFile, head_of
from dlstm.support.errors import DlstmError
from dlstm.support.messages import summed_up
from dlstm.text.decoding import TextFile

TABLE_NAME = re.compile(r"\.[ct]sv(\.gz)?$", re.IGNORECASE)

log = logging.getLogger(__name__)


class Wanted(NamedTuple):
    columns: Sequence[str] = ()
    layout: Layout = Layout()
    as_lines: bool = False
    prefix: str = ""  # of this file's options, as in --query-column
    usual: Sequence[str] = ()  # the columns to take if none is named, and it has these
    usual_sheet: str | None = None

    def for_other(self, prefix: str, columns: Sequence[str] | None, layout: Layout) -> "Wanted":
        """Of a command's second file."""
        return Wanted(columns or (), layout, self.as_lines, prefix, self.columns, self.layout.sheet)


class ListFile:
    def __init__(self, path: Path, file: Path, name: str, wanted: Wanted) -> None:
        """`path` is as the user gave it, and `file` holds its plain content."""
        layout, prefix = wanted.layout, wanted.prefix
        found = (
            TextFile(file, name)
            if wanted.as_lines
            else read_typed(file, name, layout, prefix, wanted.usual_sheet)
        )
        self.path, self.file, self.table, self.chosen = path, file, None, [0]
        self.is_said_to_be_lines = wanted.as_lines
        if isinstance(found, Sheet) or _is_table(found, wanted):
            try:
                self.sheet = found if isinstance(found, Sheet) else read_delimited(found, layout, prefix)
                self.table = _table(self.sheet, wanted)
                usual = wanted.usual if {*wanted.usual} <= {*self.table.columns} else ()
                named = list(map(self.table.column, wanted.columns or usual))
                self.chosen = named or [_text_column(self.table, wanted)]
            except DlstmError as error:
                is_open = isinstance(found, TextFile) and not wanted.columns
                raise DlstmError(f"{error}{' If each line is one text, say --lines.' * is_open}") from error
        else:
            self.sheet = Sheet(
                name, lambda: (Row(number, [line]) for number, line in enumerate(found.lines(), 1))
            )
        self.columns = self.table.columns if self.table else []
        if all(row.is_blank for row in self.rows()):
            raise self._empty()

    def rows(self) -> Iterator[Row]:
        return self.table.rows() if self.table else self.sheet.rows()

    @functools.cached_property
    def cells(self) -> dict[int, tuple[str, ...]]:
        """By line, the chosen columns of each row, whatever they hold."""
        table = self.table
        rows = (row for row in self.rows() if not (table.is_header_again(row) if table else row.is_blank))
        return {row.line: tuple(as_text(row.cells[column]) for column in self.chosen) for row in rows}

    @functools.cached_property
    def texts(self) -> dict[int, str]:
        """By line, the chosen columns as one text, for the rows that a model can read."""
        if texts := {row.line: text for row in self.rows() if (text := self._text(row))}:
            return texts
        raise self._empty()

    def column(self, name: str, option: str) -> dict[int, Any]:
        """Its cells by line."""
        if not self.table:
            raise DlstmError(
                f"{self.sheet.name} is read as lines, so it has no column for {option}. Give a table."
            )
        column = self.table.column(name)
        return {row.line: row.cells[column] for row in self.rows()}

    def own_columns(
        self, lines: Container[int], taken: Sequence[str], shown: str = "text", prefix: str = ""
    ) -> tuple[list[str], dict[int, list[Any]]]:
        """A table's columns for an output that has `taken` already, and the cells of these lines.

        The output has a row's text under the name `shown`, so a column of that name and content is not repeated.
        """
        kept = [at for at, name in enumerate(self.columns) if self.chosen != [at] or name != shown]
        names: list[str] = []
        for at in kept:
            name = prefix + self.columns[at]
            while name in taken:
                name = f"input_{name}"
            names.append(name)
        return names, {row.line: [row.cells[at] for at in kept] for row in self.rows() if row.line in lines}

    def _text(self, row: Row) -> str | None:
        cells, where = [row.cells[column] for column in self.chosen], self.sheet.where(row.line)
        text = " ".join(filter(None, (as_text(cell) for cell in cells if is_text(cell) or not self.table)))
        if self.table and (not text or self.table.is_header_again(row)):
            log.warning("%s: it has no text, or repeats the header, so it is compared with nothing", where)
            return None
        try:
            check_length(text, where)
        except DlstmError as error:
            log.warning("%s It is compared with nothing", error)
            return None
        return text

    def _empty(self) -> DlstmError:
        return DlstmError(
            f"{self.sheet.name} is empty, or has no text that can be used. Give a row to each text."
        )


def _is_table(text: TextFile, wanted: Wanted) -> bool:
    if wanted.as_lines or wanted.columns or wanted.layout.delimiter or TABLE_NAME.search(text.name):
        return not wanted.as_lines
    head = list(itertools.islice(filter(None, map(str.strip, text.lines())), TITLE_ROWS))
    for mark in DELIMITERS:
        names = set(map(normal, head[0].split(mark))) if head else set()
        if len(names) > 1 and names & (COLUMN_NAMES | LIST_NAMES) and not re.search(r", |[.?!]$", head[0]):
            return True
        # In prose, a blank follows a comma, or digits stand on both sides.
        bare = re.compile(
            rf"(?<!\d){re.escape(mark)}[^ ]|{re.escape(mark)}[^ \d]" if mark in ",;" else re.escape(mark)
        )
        if len(head) > 1 and 4 * sum(bool(bare.search(line)) for line in head) > 3 * len(head):
            raise DlstmError(
                f"{text.name} could be a table, since most lines have {mark!r}. If it is, name the text's column "
                f"with --{wanted.prefix}column, by name or number. If each line is one text, say --lines."
            )
    return wanted.layout.header is True


def _table(sheet: Sheet, wanted: Wanted) -> TableFile:
    head, layout = head_of(sheet), wanted.layout
    if names := [name for name in wanted.columns if not name.isdecimal()]:
        layout = replace(layout, first=names[0], second=names[-1])
    return TableFile(sheet, layout, head, find_header(sheet, head, layout, f"{wanted.prefix}header"))


def _text_column(table: TableFile, wanted: Wanted) -> int:
    texts = table.survey if len(table.columns) == 1 else text_columns(table.survey)
    if usual := [column for column in table.survey if normal(column.name) in LIST_NAMES]:
        rivals = (column for column in texts if TEXT_WORDS.search(re.sub(r"[\d_]", " ", column.name)))
        texts = [*usual, *(column for column in rivals if column not in usual)]
    if len(texts) != 1:
        raise DlstmError(
            f"{table.sheet.name}: cannot tell which of {', '.join(map(str, texts or table.survey))} holds the text. "
            f"Name it with --{wanted.prefix}column, by name or number, once for each column."
        )
    log.info("%s: the text is taken from %s", table.sheet.name, texts[0])
    return texts[0].number - 1


@contextmanager
def open_list(path: Path, wanted: Wanted) -> Iterator[ListFile]:
    with rereadable(path) as (file, name), summed_up():
        yield ListFile(path, file, name, wanted)

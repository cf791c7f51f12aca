"""CSV and TSV: find the delimiter, and whether quotes are markup or text."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from dlstm.support.errors import DlstmError
from dlstm.tabular.decoding import open_text
from dlstm.tabular.names import sentence_names
from dlstm.tabular.sheet import Layout, Row, Sheet

DELIMITERS = "\t;,|"
LOOK_AHEAD = 100
QUOTED = re.compile(r'"(?:[^"]|"")*"')
EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*')

csv.field_size_limit(2**27)  # a column that we only pass through may be long


def read_delimited(path: Path, name: str, layout: Layout) -> Sheet:
    def lines() -> Iterator[str]:
        try:
            with open_text(path) as stream:
                first = stream.readline()
                yield "\n" if EXCEL_HINT.fullmatch(first) else first
                yield from stream
        except UnicodeError as error:
            raise DlstmError(f"{name} is cut off or damaged ({error}). Save it again as UTF-8.") from error

    head = list(itertools.islice((line for line in lines() if line.strip()), LOOK_AHEAD))
    delimiter = {"tab": "\t", r"\t": "\t"}.get(layout.delimiter or "", layout.delimiter) or _delimiter(
        head, name, layout
    )
    if len(delimiter) != 1:
        raise DlstmError(f"The delimiter must be one character, or the word tab; got {delimiter!r}.")
    if delimiter == "\t" and not _tabs_with_quoting(lines):
        return Sheet(
            name,
            lambda: (Row(number, line.rstrip("\n").split("\t")) for number, line in enumerate(lines(), 1)),
        )
    return Sheet(name, lambda: _quoted_rows(lines(), delimiter, name))


def _quoted_rows(lines: Iterator[str], delimiter: str, name: str) -> Iterator[Row]:
    reader = csv.reader(_trimmed(lines), delimiter=delimiter, strict=True, skipinitialspace=delimiter != " ")
    start = 1
    try:
        for cells in reader:
            yield Row(start, list(cells))
            start = reader.line_num + 1
    except csv.Error as error:
        raise DlstmError(
            f"{name}, line {start}: a cell opens with a quote that does not close at its end ({error}). "
            'Put the whole cell in quotes, and write each quote inside it as "".'
        ) from error


def _trimmed(lines: Iterator[str]) -> Iterator[str]:
    """Python's strict reader refuses a space between a closing quote and the end of its line."""
    quotes = 0
    for line in lines:
        quotes += line.count('"')
        yield line.rstrip() + "\n" if quotes % 2 == 0 and line.rstrip(" \n").endswith('"') else line


def _delimiter(head: list[str], name: str, layout: Layout) -> str:
    tables = {}
    for delimiter in DELIMITERS:
        if any(sentence_names(next(csv.reader([line], delimiter=delimiter)), layout) for line in head):
            return delimiter
        quoted = list(csv.reader(head, delimiter=delimiter))
        plain = [line.split(delimiter) for line in head]
        tables[delimiter] = max(quoted, plain, key=_regularity)
    best = max(map(_regularity, tables.values()))
    fitting = [delimiter for delimiter, rows in tables.items() if _regularity(rows) == best]
    if best == 0 or "\t" in fitting or _regularity(tables["\t"]) > 0.5:
        return "\t" if best else ","
    # As a delimiter, a comma is followed neither by a space, as in prose, nor only by digits, as in 3,5.
    fitting = [
        delimiter
        for delimiter in fitting
        if any(re.search(rf"{re.escape(delimiter)}[^\s\d]", line) for line in head)
    ] or fitting
    if len(fitting) > 1:
        raise DlstmError(
            f"{name}: both {fitting[0]!r} and {fitting[1]!r} could separate its columns. Name one with --delimiter."
        )
    return fitting[0]


def _regularity(rows: list[list[str]]) -> float:
    """The share of rows that have the most usual number of cells, if that is two or more."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values()) / len(rows) if widths else 0


def _tabs_with_quoting(lines: Callable[[], Iterator[str]]) -> bool:
    """Corpora hold bare quotes between their tabs; spreadsheets and pandas quote cells as in CSV."""
    widths: Counter[int] = Counter()
    has_bare_quote = has_markup = False
    for line in lines():
        cells = [cell.strip() for cell in line.split("\t")]
        if any(cells) and (widths or len(cells) > 1):  # not a blank row, or a title
            is_first = not widths
            widths[len(cells)] += 1
            for cell in cells:
                if '"' in cell:
                    is_quoted = QUOTED.fullmatch(cell) is not None
                    has_bare_quote |= not is_quoted
                    has_markup |= is_quoted and (is_first or "," in cell or '"' in cell[1:-1])
    if not has_bare_quote:
        return has_markup
    if len(widths) == 1:  # every line is a whole row, so no quote spans a tab or a line break
        return False
    try:
        rows = [
            row.cells
            for row in _quoted_rows(lines(), "\t", "")
            if len(row.cells) > 1
            and not row.is_blank
            and any("\n" in cell or "\t" in cell for cell in row.cells)
        ]
    except DlstmError:
        return False
    # Quoted line breaks, unless the quotes would swallow whole rows.
    return bool(rows) and not any("\n" in cell and "\t" in cell for cells in rows for cell in cells)

"""CSV and TSV: find the delimiter, and whether quotes are markup or text."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from dlstm.files.limits import MAX_CELL, TITLE_ROWS, check_width, long_cell
from dlstm.files.names import STS_INPUT_NAME, is_header
from dlstm.files.sheet import Layout, Row, Sheet
from dlstm.support.errors import DlstmError
from dlstm.text.decoding import TextFile

Lines = Callable[[], Iterator[str]]

DELIMITERS = "\t;,|"
QUOTED = re.compile(r'"(?:[^"]++|"")*+"')
EXCEL_HINT = re.compile(r'"?sep=(.)"?[ ]*(\n|$)')
PROSE_COMMA, BARE_COMMA = re.compile(r"[^\W\d], +[^\W\d]"), re.compile(r",[^\s,]")

csv.field_size_limit(MAX_CELL)


def read_delimited(text: TextFile, layout: Layout, prefix: str = "") -> Sheet:
    name, hint = text.name, EXCEL_HINT.match(text.start.replace("\r", "\n"))

    def lines() -> Iterator[str]:
        return itertools.chain(["\n"], itertools.islice(text.lines(), 1, None)) if hint else text.lines()

    delimiter = layout.delimiter or (hint[1] if hint else _delimiter(lines, name, layout, prefix))
    delimiter = {"tab": "\t", r"\t": "\t"}.get(delimiter, delimiter)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise DlstmError(f"The delimiter must be one character, or the word tab; got {delimiter!r}.")
    if delimiter == "\t" and (STS_INPUT_NAME.search(name) or not _tabs_with_quoting(lines)):
        return Sheet(name, lambda: _plain_rows(lines()), delimiter=delimiter, suffix=".tsv")
    suffix = ".tsv" if delimiter == "\t" else ".csv"
    return Sheet(name, lambda: _quoted_rows(lines(), delimiter, name), delimiter=delimiter, suffix=suffix)


def _plain_rows(lines: Iterable[str]) -> Iterator[Row]:
    return (Row(number, line.rstrip("\n").split("\t")) for number, line in enumerate(lines, 1))


def _quoted_rows(lines: Iterable[str], delimiter: str, name: str) -> Iterator[Row]:
    written: list[str] = []  # the lines of the row being read

    def trimmed() -> Iterator[str]:
        """Python's strict reader refuses a space between a closing quote and the end of its line."""
        quotes = 0
        for line in lines:
            quotes += line.count('"')
            written.append(line)
            yield line.rstrip() + "\n" if quotes % 2 == 0 and line.rstrip(" \n").endswith('"') else line

    reader = csv.reader(trimmed(), delimiter=delimiter, strict=True, skipinitialspace=delimiter != " ")
    start = 1
    try:
        for cells in reader:
            yield Row(start, cells, delimiter == "," and _is_cut("".join(written)))
            start += len(written)
            written.clear()
    except csv.Error as error:
        if "field limit" in str(error):
            raise long_cell(f"{name}, line {start}") from error
        raise DlstmError(
            f"{name}, line {start}: a cell opens with a quote that does not close at its end ({error}). "
            'Put the whole cell in quotes, and write each quote inside it as "".'
        ) from error


def _is_cut(row: str) -> bool:
    """Outside quotes, some commas stand between words as in prose, and others do not."""
    bare = QUOTED.sub('"', row) if ", " in row else ""
    return bool(PROSE_COMMA.search(bare) and BARE_COMMA.search(bare))


def _delimiter(lines: Lines, name: str, layout: Layout, prefix: str) -> str:
    head = [line[:100_000] for line in itertools.islice(filter(str.strip, lines()), TITLE_ROWS)]
    for line, delimiter in itertools.product(head, DELIMITERS):
        if (delimiter == "\t" or "\t" not in line.rstrip()) and is_header(line.split(delimiter), layout):
            return delimiter

    def regularity(delimiter: str) -> float:
        plain = _regularity(line.count(delimiter) + 1 for line in lines() if line.strip())
        try:
            rows = csv.reader(filter(str.strip, lines()), delimiter=delimiter)
            return plain if plain in (0, 1) else max(plain, _regularity(map(len, rows)))
        except csv.Error:  # a stray quote ran on to the limit of a cell
            return plain

    check_width(max((line.count(mark) for line in head[:1] for mark in DELIMITERS), default=0), name)
    if 2 * sum("\t" in line for line in head) > len(head):  # prose has no tabs
        return "\t"
    shares = {delimiter: regularity(delimiter) for delimiter in DELIMITERS}
    fitting = [delimiter for delimiter, share in shares.items() if share == max(shares.values()) > 0]
    if not fitting or "\t" in fitting:
        return "\t" if fitting else ","
    # As a delimiter, a comma is followed neither by a space, as in prose, nor only by digits, as in 3,5.
    fitting = [
        delimiter
        for delimiter in fitting
        if any(re.search(rf"{re.escape(delimiter)}[^\s\d]", line) for line in lines())
    ] or fitting
    if len(fitting) > 1:
        raise DlstmError(
            f"{name}: both {fitting[0]!r} and {fitting[1]!r} could separate its columns. "
            f"Name one with --{prefix}delimiter."
        )
    return fitting[0]


def _regularity(widths: Iterable[int]) -> float:
    """The share of rows that have the most usual number of cells, if that is two or more."""
    counts = Counter(widths)
    return max((count / counts.total() for width, count in counts.items() if width > 1), default=0)


def _tabs_with_quoting(lines: Lines) -> bool:
    """Corpora hold bare quotes between their tabs; spreadsheets and pandas quote cells as in CSV."""
    widths: set[int] = set()
    has_bare_quote = has_markup = False
    for line in lines():
        if line.strip() and (widths or "\t" in line):  # not a blank row, or a title
            for cell in map(str.strip, line.split("\t") if '"' in line else ()):
                if QUOTED.fullmatch(cell):
                    has_markup |= not widths or "," in cell or '"' in cell[1:-1]
                else:
                    has_bare_quote |= '"' in cell
            widths.add(line.count("\t"))
    if not has_bare_quote:
        return has_markup
    if len(widths) == 1:  # every line is a whole row, so no quote spans a tab or a line break
        return False
    quoted_widths = []
    try:
        for row in _quoted_rows(lines(), "\t", ""):
            if any("\n" in cell and "\t" in cell for cell in row.cells):  # the quotes swallow whole rows
                return False
            quoted_widths += [] if row.is_blank else [len(row.cells)]
    except DlstmError:
        return False
    return _regularity(quoted_widths) > _regularity(line.count("\t") + 1 for line in lines() if line.strip())

"""Which row, if any, names a sheet's columns."""

import logging
from collections.abc import Sequence

from dlstm.support.errors import DlstmError
from dlstm.tabular.names import COLUMN_NAMES, TEXT_WORDS, is_header, normal
from dlstm.tabular.sheet import NUMBER, Layout, Row, Sheet, as_text

log = logging.getLogger(__name__)


def find_header(sheet: Sheet, head: Sequence[Row], layout: Layout) -> Row | None:
    """`head` is the first rows that are not blank."""
    if layout.header is False:
        return None
    pairs_above = 0  # a title may stand above the header. Unlike a pair, it lacks two cells of several words
    for row in head:
        if pairs_above < 2 and is_header(row.cells, layout):
            return row
        pairs_above += sum(len(as_text(cell).split()) > 2 for cell in row.cells) > 1
    first, *rest = [row for row in head if len(_texts(row)) > 1] or head
    if layout.header or (layout.first is not None and not layout.first.isdecimal()):
        return first
    names, where = _texts(first), sheet.where(first.line)
    longest = _most_words(first)
    if longest > 6 or any(NUMBER.fullmatch(name) or name.endswith(tuple(".?!")) for name in names):
        return None
    if _has_numbers_below(first, rest) or (longest <= 2 and COLUMN_NAMES & set(map(normal, names))):
        return first
    if longest == 1 and len(names) > 1:
        raise DlstmError(
            f"{where}: {', '.join(names)} could be a header or a pair. Say --header or --no-header."
        )
    if longest <= 3 and all(map(TEXT_WORDS.search, names)):
        log.warning(
            "%s: %s is taken for the header. If it is a pair, say --no-header", where, ", ".join(names)
        )
        return first
    is_shorter = 2 * sum(_most_words(row) > longest for row in rest) > len(rest)
    if len(names) > 1 and (longest <= 2 or is_shorter or any(map(TEXT_WORDS.search, names))):
        log.warning("%s: %s is taken for a pair. If it is the header, say --header", where, ", ".join(names))
    return None


def _has_numbers_below(first: Row, rest: Sequence[Row]) -> bool:
    """Some column has a word in the first row, and mostly numbers below it."""
    for column, name in enumerate(first.cells):
        values = [text for row in rest for text in map(as_text, row.cells[column : column + 1]) if text]
        is_word = normal(name) not in ("", "na", "nan", "null", "none")
        if is_word and 2 * sum(bool(NUMBER.fullmatch(value)) for value in values) > len(values):
            return True
    return False


def _texts(row: Row) -> list[str]:
    return list(filter(None, map(as_text, row.cells)))


def _most_words(row: Row) -> int:
    return max(len(text.split(maxsplit=100)) for text in _texts(row))

"""Which row, if any, names a sheet's columns."""

import logging
from collections.abc import Sequence

from dlstm.support.errors import DlstmError
from dlstm.tabular.names import COLUMN_NAMES, PLAIN_NAMES, TEXT_WORDS, is_header, normal, sentence_names
from dlstm.tabular.sheet import NUMBER, Layout, Row, Sheet, as_text

log = logging.getLogger(__name__)


def find_header(sheet: Sheet, head: Sequence[Row], layout: Layout) -> Row | None:
    """`head` is the first rows that are not blank."""
    if layout.header is False:
        return None
    for position, row in enumerate(head):
        # A title may stand above the header. Pairs may not: `left` and `right` could be one of them.
        if is_header(row.cells, layout) and sum(_is_like_a_pair(other, row) for other in head[:position]) < 2:
            return row
    first, *rest = [row for row in head if len(row.texts) > 1] or head
    names, longest, where = first.texts, _most_words(first), sheet.where(first.line)
    is_named = layout.first is not None and not layout.first.isdecimal()
    if (
        layout.header or is_named or (len(names) > 1 and names == list(map(str, range(len(names)))))
    ):  # by pandas
        return first
    sentences = sum(name.endswith(tuple(".?!")) and len(name.split()) > 2 for name in names)
    if longest > 8 or sentences > 1 or any(map(NUMBER.fullmatch, names)):
        return None
    shown = ", ".join(names)
    if _has_numbers_below(first, rest) or (longest <= 2 and COLUMN_NAMES & set(map(normal, names))):
        log.info("%s: %s is taken for the header", where, shown)
        return first
    if len(names) < 2 or all(name.endswith(tuple(".?!")) for name in names):
        return None
    if longest == 1:
        raise DlstmError(f"{where}: {shown} could be a header or a pair. Say --header or --no-header.")
    if longest <= 3 and all(map(TEXT_WORDS.search, names)):
        log.warning("%s: %s is taken for the header. If it is a pair, say --no-header", where, shown)
        return first
    is_shorter = longest <= 4 and 2 * sum(_most_words(row) > longest for row in rest) > len(rest)
    if longest <= 2 or is_shorter or (longest <= 6 and any(map(TEXT_WORDS.search, names))):
        log.warning("%s: %s is taken for a pair. If it is the header, say --header", where, shown)
    return None


def _is_like_a_pair(row: Row, header: Row) -> bool:
    """It has two cells of several words; or it is as full as a header whose names could be anything."""
    is_vague = not any(pair in PLAIN_NAMES for pair in sentence_names(header.cells, Layout()))
    texts = row.texts
    return sum(len(text.split()) > 2 for text in texts) > 1 or (is_vague and len(texts) >= len(header.texts))


def _has_numbers_below(first: Row, rest: Sequence[Row]) -> bool:
    """Some column has a word in the first row, and mostly numbers below it."""
    for column, name in enumerate(first.cells):
        values = [text for row in rest for text in map(as_text, row.cells[column : column + 1]) if text]
        is_word = normal(name) not in ("", "na", "nan", "null", "none")
        if is_word and 2 * sum(bool(NUMBER.fullmatch(value)) for value in values) > len(values):
            return True
    return False


def _most_words(row: Row) -> int:
    return max(len(text.split(maxsplit=100)) for text in row.texts)

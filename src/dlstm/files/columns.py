"""Which row of a table is its header, and which columns hold the sentences."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from dlstm.files.names import (
    BOTH_IN_ONE,
    COLUMN_NAMES,
    PLAIN_NAMES,
    TEXT_WORDS,
    is_header,
    normal,
    sentence_names,
)
from dlstm.files.sheet import NUMBER, Layout, Row, Sheet, as_text
from dlstm.support.errors import DlstmError

KEPT_VALUES = 200
HOW_TO_NAME = "Name the sentence columns with --first and --second, by name or by number"

log = logging.getLogger(__name__)


@dataclass
class Column:
    number: int  # from 1
    name: str  # empty where the file has no header
    values: dict[str, None] = field(default_factory=dict)  # the first distinct ones, in order
    # How many of its cells are:
    filled: int = 0
    numbers: int = 0
    prose: int = 0
    two_sentences: int = 0

    def add(self, cell: object) -> None:
        if text := as_text(cell):
            self.filled += 1
            if NUMBER.fullmatch(text):
                self.numbers += 1
            elif isinstance(cell, str | list):
                self.prose += isinstance(cell, str) and len(text.split(maxsplit=1)) > 1
                self.two_sentences += len(parts(cell)) == 2
            if len(self.values) < KEPT_VALUES:
                self.values[text[:100]] = None

    def is_mostly(self, count: int) -> bool:
        return 2 * count > self.filled

    def __str__(self) -> str:
        return self.name or f"column {self.number}"


def parts(cell: object) -> list[str]:
    """The sentences of a cell that holds several. SemRel has a line break between them, or a tab, or `\\n`."""
    if isinstance(cell, str):
        cell = re.split(r"[\r\n]" if "\n" in cell.strip() else r"\t|\\n", cell)
    if not isinstance(cell, list) or not all(isinstance(part, str) for part in cell):
        return []
    return list(filter(None, map(str.strip, cell)))


def sentence_columns(
    columns: Sequence[Column], named: Sequence[tuple[Column, Column]], name: str
) -> tuple[Column, Column]:
    """`named` is the pairs that have usual names. The same column comes twice if its cells hold both sentences."""
    prose = [column for column in columns if column.is_mostly(column.prose)]
    if len(prose) > 2:  # a note on a few rows is no rival
        prose = [column for column in prose if 2 * column.filled > max(other.filled for other in prose)]
    if named:
        fitting = [pair for pair in named if all(column in prose for column in pair)]
        plain = [pair for pair in named if (normal(pair[0].name), normal(pair[1].name)) in PLAIN_NAMES]
        rivals = [pair for pair in plain if pair in fitting] or plain or fitting
        if not rivals:  # the names are vague, and no sentences stand under them
            rivals = [*named, *([(prose[0], prose[1])] if len(prose) > 1 else [])]
        if len(rivals) > 1:
            readings = ", or ".join(f"{first} and {second}" for first, second in rivals)
            raise DlstmError(f"{name}: the sentences could be {readings}. {HOW_TO_NAME}.")
        return rivals[0]
    joined = [column for column in columns if column.is_mostly(column.two_sentences)]
    others = [column for column in prose if column not in joined]
    if len(joined) == 1 and (not others or normal(joined[0].name) in BOTH_IN_ONE):
        log.info("%s: each cell of %s holds both sentences", name, joined[0])
        return joined[0], joined[0]
    words = [column for column in columns if column.numbers < column.filled]
    if len(prose) < 2 and not any(_is_id(column) for column in words):
        # Words and short phrases. One column of prose beside single words is more likely a text and its topic.
        prose = words if not prose or all(column.prose for column in words) else []
    if len(prose) == 2 and len(joined) != 1:
        log.info("%s: the sentences are taken from columns %d and %d", name, prose[0].number, prose[1].number)
        return prose[0], prose[1]
    if len(columns) < 2:
        raise DlstmError(
            f"{name} has one column, and a pair needs two. Separate them by tabs or commas, or give --delimiter."
        )
    names = [column.name for column in columns if column.name]
    shown = f"the columns {', '.join(names)}" if names else f"its {len(columns)} columns"
    both = f" If each cell of {joined[0]} holds both, name it twice." if joined else ""
    raise DlstmError(f"{name}: cannot tell which two of {shown} hold the sentences. {HOW_TO_NAME}.{both}")


def _is_id(column: Column) -> bool:
    has_digits = all(re.search(r"\d", value) for value in column.values)
    return bool(re.search(r"(?i:(\b|_)id)$|I[dD]$", column.name)) or (has_digits and not column.prose)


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

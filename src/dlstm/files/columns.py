"""Which row of a table is its header, and which columns hold the sentences."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from dlstm.files.names import (
    BOTH_IN_ONE,
    COLUMN_NAMES,
    LIST_NAMES,
    NLI_LABELS,
    PLAIN_NAMES,
    TEXT_WORDS,
    is_header,
    normal,
    sentence_names,
)
from dlstm.files.sheet import Layout, Row, Sheet, as_text
from dlstm.support.errors import DlstmError
from dlstm.text.cells import NUMBER

KEPT_VALUES = 200
DIGIT, ID_NAME = re.compile(r"\d"), re.compile(r"(?i:(\b|_)id)$|I[dD]$")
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
    worded: int = 0  # with more letters than digits, unlike a date
    prose: int = 0
    two_sentences: int = 0

    def add(self, cell: object) -> None:
        if text := as_text(cell):
            self.filled += 1
            if NUMBER.fullmatch(text):
                self.numbers += 1
            elif isinstance(cell, str | list):
                self.worded += sum(map(str.isalpha, text[:100])) > sum(map(str.isdigit, text[:100]))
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


def text_columns(columns: Sequence[Column]) -> list[Column]:
    """Those that could hold sentences: not numbers, dates, ids or entailment labels, nor a note on a few rows."""
    worded = [
        column
        for column in columns
        if column.is_mostly(column.worded)
        and normal(column.name) not in COLUMN_NAMES
        and not (column.prose == 0 and (ID_NAME.search(column.name) or all(map(DIGIT.search, column.values))))
        and not set(map(normal, column.values)) <= {"", *NLI_LABELS}
    ]
    return [column for column in worded if 2 * column.filled > max(other.filled for other in worded)]


def sentence_columns(
    columns: Sequence[Column], named: Sequence[tuple[Column, Column]], name: str
) -> tuple[Column, Column]:
    """`named` is the pairs that have usual names. The same column comes twice if its cells hold both sentences."""
    texts = text_columns(columns)
    prose = [column for column in texts if column.is_mostly(column.prose)]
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
    is_only_prose = all(column in joined for column in prose)
    if len(joined) == 1 and (is_only_prose or normal(joined[0].name) in BOTH_IN_ONE):
        log.info("%s: each cell of %s holds both sentences", name, joined[0])
        return joined[0], joined[0]
    # Prose beside single words is more likely a text and its topic.
    if len(texts) == 2 and len(joined) != 1 and (not prose or all(column.prose for column in texts)):
        first, second = texts
        if any(two in normal(first.name) and one in normal(second.name) for one, two in PLAIN_NAMES):
            first, second = second, first
        log.info("%s: the sentences are taken from columns %d and %d", name, first.number, second.number)
        return first, second
    if len(columns) < 2:
        raise DlstmError(
            f"{name} has one column, and a pair needs two. Separate them by tabs or commas, or give --delimiter."
        )
    both = f" If each cell of {joined[0]} holds both, name it twice." if joined else ""
    shown = ", ".join(map(str, columns))
    raise DlstmError(f"{name}: cannot tell which two of {shown} hold the sentences. {HOW_TO_NAME}.{both}")


def find_header(sheet: Sheet, head: Sequence[Row], layout: Layout, option: str = "header") -> Row | None:
    """`head` is the first rows that are not blank. `option` is the flag that settles a doubt."""
    if sheet.columns or layout.header is False:
        return Row(0, sheet.columns) if sheet.columns else None
    for position, row in enumerate(head):
        # A title may stand above the header. Rows may not: `left` and `right` could be one of them.
        is_plain = any(pair in PLAIN_NAMES for pair in sentence_names(row.cells, layout))
        above = [other for other in head[:position] if len(other.texts) >= len(row.texts)]
        if is_header(row.cells, layout) and len(above) <= is_plain:
            return row
    first, *rest = [row for row in head if len(row.texts) > 1] or head
    names, where = first.texts, sheet.where(first.line)
    longest, shown = max(len(name.split(maxsplit=100)) for name in names), ", ".join(names)
    is_from_pandas = len(names) > 1 and names == list(map(str, range(len(names))))
    if layout.header or is_from_pandas or (layout.first is not None and not layout.first.isdecimal()):
        return first
    if longest > 8 or any(map(NUMBER.fullmatch, names)) or all(name.endswith(tuple(".?!")) for name in names):
        return None
    has_usual_name = not (COLUMN_NAMES | LIST_NAMES).isdisjoint(map(normal, names))
    has_known_names = has_usual_name or all(map(TEXT_WORDS.search, names))
    if _has_numbers_below(first, rest) or (longest <= 3 and has_known_names):
        log.info("%s: %s is taken for the header", where, shown)
        return first
    if longest == 1:
        raise DlstmError(f"{where}: {shown} could be a header or a row. Say --{option} or --no-{option}.")
    is_sure = any(name.endswith(tuple(".?!")) or normal(name) in NLI_LABELS for name in names)
    if not is_sure and sheet.unit != "item":  # JSON has its names in its keys
        log.warning("%s: %s is taken for a row. If it is the header, say --%s", where, shown, option)
    return None


def _has_numbers_below(first: Row, rest: Sequence[Row]) -> bool:
    """Some column has a word in the first row, and mostly numbers below it."""
    for column, name in enumerate(first.cells):
        values = [text for row in rest for text in map(as_text, row.cells[column : column + 1]) if text]
        is_word = normal(name) not in ("", "na", "nan", "null", "none")
        if is_word and 2 * sum(bool(NUMBER.fullmatch(value)) for value in values) > len(values):
            return True
    return False

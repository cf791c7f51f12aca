"""What a column holds, over all its rows, and which columns hold the sentences."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from dlstm.support.errors import DlstmError
from dlstm.tabular.names import BOTH_IN_ONE, PLAIN_NAMES, normal
from dlstm.tabular.sheet import NUMBER, as_text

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

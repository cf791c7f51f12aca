"""What the commands share: loading the model, and showing rows."""

import logging
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dlstm.files.output import opened
from dlstm.files.sheet import Sheet, as_text
from dlstm.files.writing import arrow_types, write_rows

if TYPE_CHECKING:
    from rich.text import Text

    from dlstm.models.engine import Engine

MAX_TERMINAL_ROWS = 200

log = logging.getLogger(__name__)


def load_engine(model: str | Path | None, device: str) -> "Engine":
    from dlstm.models.engine import Engine

    return Engine(model, device)


def printable(text: str) -> "Text":
    """Neither rich's markup nor a terminal's control codes."""
    from rich.text import Text  # slow to import, and a single score needs none of it

    return Text(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in columns:
        table.add_column(printable(column), overflow="fold")
    for row in rows:
        texts = (f"{cell:.2f}" if isinstance(cell, float) else as_text(cell) for cell in row)
        table.add_row(*map(printable, texts))
    Console().print(table)


def show_rows(
    columns: Sequence[str], rows: Sequence[Sequence[Any]], output: Path | None, suffix: str
) -> None:
    if fits_terminal(output, suffix, len(rows)):
        print_table(columns, rows)
    else:
        with opened(output) as stream:
            write_rows(stream, suffix, columns, rows, lambda: arrow_types(rows, len(columns)))


def fits_terminal(output: Path | None, suffix: str, rows: int) -> bool:
    return output is None and suffix == ".csv" and sys.stdout.isatty() and rows <= MAX_TERMINAL_ROWS


def free_name(name: str, taken: list[str]) -> str:
    free = name
    while free in map(str.lower, taken):
        free = f"predicted_{free}"
    if free != name:
        log.info("The input has a column %s of its own, so ours is %s", name, free)
    return free


def warn_unreadable(engine: "Engine", *lists: tuple[Sheet, Mapping[int, str]]) -> None:
    """Each list has its texts by line."""
    warn = engine.warner()
    for sheet, texts in lists:
        unreadable = set(engine.unreadable_to_report(list(texts.values())))
        for line, text in texts.items():
            if text in unreadable:
                warn(sheet.where(line), [text])

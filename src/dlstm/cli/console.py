"""What the commands share: loading the model, and showing rows."""

import logging
import re
import sys
from collections.abc import Container, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from dlstm.files.list_file import ListFile
from dlstm.files.output import opened
from dlstm.files.sheet import as_text
from dlstm.files.writing import arrow_types, write_rows

if TYPE_CHECKING:
    from dlstm.models.engine import Engine

DECIMALS = 6
MAX_TERMINAL_ROWS = 200

log = logging.getLogger(__name__)


def load_engine(model: str | Path | None, device: str) -> "Engine":
    from dlstm.models.engine import Engine

    return Engine(model, device)


def printable(text: str) -> Text:
    """Neither rich's markup nor a terminal's control codes."""
    return Text(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in columns:
        table.add_column(printable(column), overflow="fold")
    for row in rows:
        table.add_row(
            *(printable(f"{cell:.2f}" if isinstance(cell, float) else as_text(cell)) for cell in row)
        )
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


def warn_unreadable(engine: "Engine", *files: ListFile) -> None:
    warn = engine.warner()
    for file in files:
        unreadable = set(engine.unreadable_to_report(list(file.texts.values())))
        for line, text in file.texts.items():
            if text in unreadable:
                warn(file.sheet.where(line), [text])


def own_columns(
    file: ListFile, lines: Container[int], taken: Sequence[str], shown: str = "text", prefix: str = ""
) -> tuple[list[str], dict[int, list[Any]]]:
    """A table's columns for an output that has `taken` already, and the cells of these lines.

    The output has a row's text under the name `shown`, so a column of that name and content is not repeated.
    """
    is_shown = [file.chosen == [at] and name == shown for at, name in enumerate(file.columns)]
    names: list[str] = []
    for name in (prefix + name for name, skipped in zip(file.columns, is_shown, strict=True) if not skipped):
        while name in taken:
            name = f"input_{name}"
        names.append(name)
    cells = {
        row.line: [cell for cell, skipped in zip(row.cells, is_shown, strict=False) if not skipped]
        for row in file.rows()
        if row.line in lines
    }
    return names, cells

"""Rows of cells from any format, and what the user says about them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

FORMULA_STARTS = ("=", "+", "-", "@")
NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")


class Row(NamedTuple):
    line: int  # where it starts, counted from 1
    cells: list[Any]  # text, or the values of a typed format

    @property
    def is_blank(self) -> bool:
        return not any(map(as_text, self.cells))


@dataclass(frozen=True)
class Layout:
    """Whatever is None is detected. A column is given by its name, or its number from 1."""

    first: str | None = None
    second: str | None = None
    score: str | None = None
    label: str | None = None
    split: str | None = None
    header: bool | None = None
    delimiter: str | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class Sheet:
    name: str  # for messages
    rows: Callable[[], Iterator[Row]]  # each call starts over
    columns: list[str] | None = None  # known only where the format itself names them
    schema: Any = None  # a Parquet file's column types
    unit: str = "line"

    def where(self, line: int) -> str:
        return f"{self.name}, {self.unit} {line}"


def as_text(cell: object) -> str:
    if cell is None or cell != cell:  # NaN is how typed formats spell an empty cell
        return ""
    return str(cell).strip()


def defuse(cell: str) -> str:
    """Keep text from becoming a formula when a spreadsheet opens a CSV file.

    It gets an apostrophe, the spreadsheets' own mark for text. Numbers such as -1.5 stay.
    """
    bare = cell.strip()
    is_formula = bare.startswith(FORMULA_STARTS) and len(bare) > 1 and not NUMBER.fullmatch(bare)
    return f"'{cell}" if is_formula else cell

"""Rows of cells from any format, and what the user says about them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dlstm.text.cells import SPREADSHEET_ERROR

JsonPath = tuple[str | int, ...]


class Formula(str):
    """A workbook's formula that was never computed, so that its text is all there is."""


class Row(NamedTuple):
    line: int  # where it starts, counted from 1
    cells: list[Any]  # text, or the values of a typed format
    is_cut: bool = False  # a comma that split two of its cells looks like part of a sentence

    @property
    def is_blank(self) -> bool:
        return not any(map(as_text, self.cells))

    @property
    def texts(self) -> list[str]:
        """Of the cells that are filled."""
        return list(filter(None, map(as_text, self.cells)))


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
    delimiter: str | None = None
    classes: Mapping[str, list[str]] = field(default_factory=dict)  # what a column's 0, 1, 2… stand for
    beyond_rows: str = ""  # what else the file holds, in words
    suffix: str = ".txt"  # the usual one for its format
    title: str = ""  # of a workbook's sheet
    json_paths: Callable[[int], list[JsonPath]] | None = None  # where in one JSON value a row's parts lie

    def where(self, line: int | str) -> str:
        return f"{self.name}, {self.unit} {line}"


def as_text(cell: object) -> str:
    if cell is None or cell != cell:  # NaN is how typed formats spell an empty cell
        return ""
    return str(cell).strip()


def is_text(cell: object) -> bool:
    """Whether it could be a sentence. A typed format may have stored 1984 as a number."""
    return type(cell) in (str, int, float) and not SPREADSHEET_ERROR.fullmatch(as_text(cell))

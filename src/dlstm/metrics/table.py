"""A table of results with its title and note, written as Markdown, CSV and LaTeX."""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any

from tabulate import tabulate

from dlstm.metrics.latex import ONE_OF_TWO_COLUMNS, Cell, floats
from dlstm.metrics.scores import Spread
from dlstm.support.files import atomic, write_text
from dlstm.support.records import read_json
from dlstm.text.cells import defuse

SAMPLE_NOTICE = "SAMPLE DATA, not the papers' corpora"
NUMBER = r"[-+]?\d[\d,]*(?:\.\d+)?(?:e[-+]?\d+)?"
# A number, perhaps with its spread and its interval, or an interval alone.
FIGURE = re.compile(
    rf"(?=.)(?:(?:< )?(?P<value>{NUMBER})%?)?(?: ?± (?P<spread>{NUMBER})%?)?"
    rf"(?: ?\[(?P<low>{NUMBER})%?, (?P<high>{NUMBER})%?\])?"
)
FIGURE_PARTS = {"value": "", "spread": " SD", "low": " low", "high": " high"}


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[str]
    rows: list[list[str]]
    note: str = ""
    best: Sequence[Sequence[int]] = ()  # the row and column of each cell that is marked

    @classmethod
    def of(
        cls,
        title: str,
        columns: Sequence[str],
        rows: Sequence[Sequence[str]],
        note: str = "",
        highest: Collection[str] = (),
        lowest: Collection[str] = (),
        within: int = 0,
    ) -> "Table":
        """A column that is empty in every row is left out.

        The best value of each column in `highest` or `lowest` is marked, among the rows whose first `within`
        cells agree.
        """
        kept = [index for index in range(len(columns)) if not rows or any(row[index] for row in rows)]
        names, cells = [columns[index] for index in kept], [[row[index] for index in kept] for row in rows]
        best = [
            [row, column]
            for column, name in enumerate(names)
            if name in highest or name in lowest
            for row in _best_rows(cells, column, max if name in highest else min, within)
        ]
        return cls(
            title, names, cells, f"{note} The best values are in bold.".strip() if best else note, best
        )

    @property
    def is_numeric(self) -> list[bool]:
        """For each column."""
        return [
            all(FIGURE.fullmatch(row[column] or "0") for row in self.rows)
            for column in range(len(self.columns))
        ]

    def cells(self, escaped: Callable[[str], str] = str, bold: Callable[[str], str] = str) -> list[list[str]]:
        """As they are shown, with real minus signs."""
        is_numeric, best = self.is_numeric, set(map(tuple, self.best))

        def shown(row: int, column: int, text: str) -> str:
            text = escaped(_with_minus(text) if is_numeric[column] else text)
            return bold(text) if (row, column) in best else text

        return [
            [shown(row, column, text) for column, text in enumerate(cells)]
            for row, cells in enumerate(self.rows)
        ]

    def markdown(self) -> str:
        def escaped(text: str) -> str:
            return re.sub(r"([\\`*_<>|&~$]|\](?=[(\[]))", r"\\\1", " ".join(text.split()))

        sides = ["right" if is_numeric else "left" for is_numeric in self.is_numeric]
        cells, header = self.cells(escaped, "**{}**".format), list(map(escaped, self.columns))
        body = tabulate(cells, header, "pipe", disable_numparse=True, colalign=sides if cells else None)
        return f"**{escaped(self.title)}**\n\n{body}\n\n{escaped(_with_minus(self.note))}".rstrip() + "\n"

    def csv(self) -> str:
        """A figure's spread and the ends of its interval get columns of their own."""
        columns: list[list[str]] = []
        for at, (name, is_numeric) in enumerate(zip(self.columns, self.is_numeric, strict=True)):
            cells = [row[at] for row in self.rows]
            figures = [FIGURE.fullmatch(cell) for cell in cells]
            if not is_numeric or not any(figures):
                columns.append([name, *cells])
                continue
            for part, suffix in FIGURE_PARTS.items():
                if any(
                    numbers := [re.sub("[+,]", "", found[part] or "") if found else "" for found in figures]
                ):
                    columns.append([name + suffix, *numbers])
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(
            map(defuse, row) for row in zip(*columns, strict=True)
        )
        return text.getvalue()

    def latex(self, label: str, room: float = ONE_OF_TWO_COLUMNS) -> str:
        is_numeric, best = self.is_numeric, set(map(tuple, self.best))
        rows = [
            [Cell(text, is_numeric[column], (row, column) in best) for column, text in enumerate(cells)]
            for row, cells in enumerate(self.cells())
        ]
        header = list(map(Cell, self.columns))
        return floats([header, *rows], is_numeric, self.title, _with_minus(self.note), label, room)

    def texts(self, name: str, room: float = ONE_OF_TWO_COLUMNS) -> dict[str, str]:
        """By each format's extension."""
        return {".md": self.markdown(), ".csv": self.csv(), ".tex": self.latex(name, room)}


def _best_rows(
    rows: Sequence[Sequence[str]], column: int, choose: Callable[[Iterable[float]], float], within: int
) -> list[int]:
    """None where all values are alike."""
    groups: dict[tuple[str, ...], dict[int, float]] = defaultdict(dict)
    for number, row in enumerate(rows):
        if row[column]:
            groups[tuple(row[:within])][number] = float(row[column].split()[0])
    varied = (values for values in groups.values() if len(set(values.values())) > 1)
    return [
        number for values in varied for number, value in values.items() if value == choose(values.values())
    ]


def _with_minus(text: str) -> str:
    return re.sub(r"(?<![\w.-])-(?=\d)", "−", text)


def write_tables(
    folder: Path, tables: Mapping[str, Table], is_sample: bool, room: float = ONE_OF_TWO_COLUMNS
) -> None:
    """Each table in three formats, and all of them in tables.json for the report. `room` is LaTeX's."""
    if is_sample:
        tables = {
            name: replace(table, title=f"{table.title} ({SAMPLE_NOTICE})") for name, table in tables.items()
        }
    with atomic(folder) as partial:
        for name, table in tables.items():
            for suffix, text in table.texts(name, room).items():
                write_text(partial / f"{name}{suffix}", text)
        write_text(
            partial / "tables.json",
            json.dumps({name: astuple(table) for name, table in tables.items()}) + "\n",
        )


def read_tables(folder: Path) -> dict[str, Table]:
    return {name: Table(*parts) for name, parts in read_json(folder / "tables.json").items()}


def plus_minus(value: Spread, digits: int = 4, scale: float = 1) -> str:
    mean = f"{value['mean'] * scale:.{digits}f}"
    return mean if value["std"] is None else f"{mean} ± {value['std'] * scale:.{digits}f}"


def comparison_cells(result: Mapping[str, Any]) -> list[str]:
    return [
        f"{result['difference']:+.4f}",
        f"[{result['low']:+.4f}, {result['high']:+.4f}]",
        f"{result['p']:.4f}" if result["p"] >= 0.0001 else "< 0.0001",
    ]


def interval_cell(row: Mapping[str, Any], key: str, sign: str = "", digits: int = 3) -> str:
    """`row[key]` with its `_low` and `_high`, or nothing if the row lacks it."""
    if key not in row:
        return ""
    value, low, high = (f"{row[name]:{sign}.{digits}f}" for name in (key, f"{key}_low", f"{key}_high"))
    return f"{value} [{low}, {high}]"


def spread_note(spreads: Iterable[Spread]) -> str:
    """A single seed has no spread, and then there is nothing to explain."""
    has_spread = any(value["std"] is not None for value in spreads)
    return "Our figures are the mean over seeds ± their standard deviation." if has_spread else ""


def chance(seeds: int) -> str:
    """What an interval covers."""
    return "the pairs and the seeds" if seeds > 1 else "the pairs"

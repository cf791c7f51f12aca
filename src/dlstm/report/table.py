"""A table of text cells, written as Markdown, CSV and LaTeX."""

import csv
import io
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from dlstm.common.files import atomic, read_json, write_text
from dlstm.corpora.cells import defuse
from dlstm.report.statistics import Comparison, Spread

SAMPLE_NOTICE = "SAMPLE DATA, not the papers' corpora"
LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a row's \\ it would open an optional argument
    "±": r"$\pm$",
    "α": r"$\alpha$",
    "−": "$-$",
    "→": r"$\to$",
}


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""

    def without_empty_columns(self) -> "Table":
        kept = [index for index in range(len(self.columns)) if any(row[index] for row in self.rows)]
        return Table(
            self.title,
            [self.columns[i] for i in kept],
            [[row[i] for i in kept] for row in self.rows],
            self.note,
        )

    def markdown(self) -> str:
        def escaped(text: str) -> str:
            return re.sub(r"([\\`*_<>|&~$]|\](?=[(\[]))", r"\\\1", text)

        lines = [
            f"| {' | '.join(map(escaped, row))} |"
            for row in (self.columns, ["---"] * len(self.columns), *self.rows)
        ]
        return (
            f"**{escaped(self.title)}**\n\n" + "\n".join(lines) + f"\n\n{escaped(self.note)}".rstrip() + "\n"
        )

    def csv(self) -> str:
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(
            map(defuse, row) for row in (self.columns, *self.rows)
        )
        return text.getvalue()

    def latex(self) -> str:
        escapes = str.maketrans(LATEX)
        header, *rows = (
            " & ".join(row_cell.translate(escapes) for row_cell in row) + r" \\"
            for row in (self.columns, *self.rows)
        )
        lines = [
            r"% Needs \usepackage{booktabs,adjustbox}",
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{f'{self.title}. {self.note}'.strip().translate(escapes)}}}",
            r"\begin{adjustbox}{max width=\linewidth}",
            rf"\begin{{tabular}}{{{'l' * len(self.columns)}}}",
            r"\toprule",
            header,
            r"\midrule",
            *rows,
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{adjustbox}",
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"


def write_tables(folder: Path, tables: Mapping[str, Table], is_sample: bool) -> None:
    """Each table in three formats, and all of them in tables.json for the report."""
    if is_sample:
        tables = {
            name: replace(table, title=f"{table.title} ({SAMPLE_NOTICE})") for name, table in tables.items()
        }
    with atomic(folder) as partial:
        for name, table in tables.items():
            for suffix, text in {"md": table.markdown(), "csv": table.csv(), "tex": table.latex()}.items():
                write_text(partial / f"{name}.{suffix}", text)
        write_text(
            partial / "tables.json",
            json.dumps({name: asdict(table) for name, table in tables.items()}) + "\n",
        )


def read_tables(folder: Path) -> dict[str, Table]:
    return {name: Table(**fields) for name, fields in read_json(folder / "tables.json").items()}


def plus_minus(value: Spread, digits: int = 4, scale: float = 1) -> str:
    mean = f"{value['mean'] * scale:.{digits}f}"
    return mean if value["std"] is None else f"{mean} ± {value['std'] * scale:.{digits}f}"


def comparison_cells(result: Comparison) -> list[str]:
    return [
        f"{result['difference']:+.4f}",
        f"[{result['low']:+.4f}, {result['high']:+.4f}]",
        f"{result['p']:.4f}",
    ]

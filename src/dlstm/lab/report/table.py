"""A pandas frame of text with its title and note, written as Markdown, CSV and LaTeX."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
from tabulate import tabulate

from dlstm.files.sheet import defuse
from dlstm.metrics.intervals import Comparison
from dlstm.metrics.scores import Spread
from dlstm.support.files import atomic, write_text
from dlstm.support.records import read_json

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
    "*": "{*}",  # and this would be its star
    "−": "$-$",
    "→": r"$\to$",
}
# What pdfLaTeX sets with no package: most of Latin-1 and Latin Extended-A, dashes and quotes.
LATEX_KNOWS = re.compile(r"(?![«»ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų])[ -~¡-ž‐-―‘’“”†‡•…€™]")
LATEX_CELL = 400  # characters; a row of a few thousand is wider than TeX can measure


@dataclass(frozen=True)
class Table:
    title: str
    frame: pd.DataFrame  # of text
    note: str = ""

    @classmethod
    def of(cls, title: str, columns: Sequence[str], rows: Sequence[Sequence[str]], note: str = "") -> "Table":
        """A column that is empty in every row is left out."""
        frame = pd.DataFrame(rows, columns=columns, dtype=object)
        return cls(title, frame.loc[:, (frame != "").any()], note)

    def markdown(self) -> str:
        def escaped(text: str) -> str:
            return re.sub(r"([\\`*_<>|&~$]|\](?=[(\[]))", r"\\\1", text)

        body = tabulate(self._mapped(escaped), "keys", "pipe", showindex=False, disable_numparse=True)
        return f"**{escaped(self.title)}**\n\n{body}\n\n{escaped(self.note)}".rstrip() + "\n"

    def csv(self) -> str:
        return str(self._mapped(defuse).to_csv(index=False, lineterminator="\n"))

    def latex(self) -> str:
        lines = [
            r"% Needs \usepackage{booktabs,adjustbox}",
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{''.join(_latex(f'{self.title}. {self.note}'))}}}",
            r"\begin{adjustbox}{max width=\linewidth}",
            self._mapped(_latex_cell).to_latex(index=False, escape=False).strip(),
            r"\end{adjustbox}",
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"

    def _mapped(self, function: Callable[[str], str]) -> pd.DataFrame:
        return self.frame.map(function).rename(columns=function)


def _latex(text: str) -> Iterator[str]:
    """Each character as LaTeX. One that it lacks loses its accent, or else is shown by its code point."""
    for character in " ".join(unicodedata.normalize("NFC", text).split()):
        plain = re.sub("[\u0300-\u0336]", "", unicodedata.normalize("NFKD", character))  # not the stroke of ≠
        if character in LATEX or LATEX_KNOWS.match(character):
            yield LATEX.get(character, character)
        elif plain.isascii() and plain.isprintable():
            yield plain.translate(str.maketrans(LATEX))
        else:
            yield f"{{[}}U+{ord(character):04X}]"


def _latex_cell(text: str) -> str:
    cell = ""
    for character in _latex(text):
        if len(cell) > LATEX_CELL:
            return cell + r"\ldots{}"
        cell += character
    return cell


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
        stored = {
            name: [table.title, table.frame.columns.tolist(), table.frame.to_numpy().tolist(), table.note]
            for name, table in tables.items()
        }
        write_text(partial / "tables.json", json.dumps(stored) + "\n")


def read_tables(folder: Path) -> list[Table]:
    return [Table.of(*parts) for parts in read_json(folder / "tables.json").values()]


def plus_minus(value: Spread, digits: int = 4, scale: float = 1) -> str:
    mean = f"{value['mean'] * scale:.{digits}f}"
    return mean if value["std"] is None else f"{mean} ± {value['std'] * scale:.{digits}f}"


def comparison_cells(result: Comparison) -> list[str]:
    return [
        f"{result['difference']:+.4f}",
        f"[{result['low']:+.4f}, {result['high']:+.4f}]",
        f"{result['p']:.4f}" if result["p"] >= 0.0001 else "< 0.0001",
    ]

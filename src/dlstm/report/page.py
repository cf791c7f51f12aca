"""results/report.html: one page that needs no other file."""

import base64
import importlib.metadata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from dlstm.common.files import sha256
from dlstm.report.claims import Claim
from dlstm.report.explanation import MEANINGS, Explanation
from dlstm.report.html import render
from dlstm.report.table import Table, read_tables

EXAMPLES = [
    ("A young woman is slicing a tomato in the kitchen", "A person is cutting a vegetable"),
    ("Two dogs are chasing a red ball", "Three dogs are sleeping next to a ball"),
    ("The children are not swimming in the lake", "Some kids are swimming in the lake"),
]
PACKAGES = (
    "dlstm",
    "dvc",
    "lightgbm",
    "numba",
    "numpy",
    "scikit-learn",
    "scipy",
    "snakemake",
    "spacy",
    "torch",
)


@dataclass(frozen=True)
class Part:
    title: str
    tables: list[Table]
    figures: dict[str, str]  # PNG in base64
    note: str = ""

    @classmethod
    def read(cls, title: str, tables: Path, figures: Path, note: str = "") -> "Part":
        pictures = {
            file.stem: base64.b64encode(file.read_bytes()).decode() for file in sorted(figures.glob("*.png"))
        }
        return cls(title, list(read_tables(tables).values()), pictures, note)


def provenance(parser: str, folders: Iterable[Path]) -> list[Table]:
    versions = [["parser", parser], *([name, importlib.metadata.version(name)] for name in PACKAGES)]
    files = [file for folder in folders for file in sorted(folder.rglob("*")) if file.is_file()]
    return [
        Table("Versions", ["Package", "Version"], versions),
        Table("Checksums", ["File", "SHA-256"], [[file.as_posix(), sha256(file)] for file in files]),
    ]


def report_page(
    corpus: str,
    claims: Mapping[str, Sequence[Claim]],
    parts: Sequence[Part],
    explanations: Sequence[Explanation],
    sources: Sequence[Table],
    params: str,
) -> str:
    return render(
        "report.html",
        corpus=corpus,
        claims=claims,
        parts=parts,
        explanations=explanations,
        meanings=MEANINGS,
        provenance=sources,
        params=params,
    )

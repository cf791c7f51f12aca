"""results/report.html: one page that needs no other file."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from dlstm.lab.report import TEMPLATES
from dlstm.lab.report.table import Table, read_tables
from dlstm.lab.report.verdicts import Claim
from dlstm.models.explanation import MEANINGS, Explanation
from dlstm.models.html import render

EXAMPLES = [
    ("A young woman is slicing a tomato in the kitchen", "A person is cutting a vegetable"),
    ("Two dogs are chasing a red ball", "Three dogs are sleeping next to a ball"),
    ("The children are not swimming in the lake", "Some kids are swimming in the lake"),
]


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
        return cls(title, read_tables(tables), pictures, note)


def report_page(
    corpus: str,
    claims: Mapping[str, Sequence[Claim]],
    confidence: float,
    parts: Sequence[Part],
    provenance: Mapping[str, Mapping[str, str]],
    exported: Mapping[str, Any],
    params: str,
    answer: Part | None = None,
) -> str:
    sources = [
        Table.of("Versions", ["Package", "Version"], list(provenance["versions"].items())),
        Table.of("Devices", ["Stage", "Trained on"], list(provenance["devices"].items())),
        Table.of("Checksums", ["File", "SHA-256"], [*provenance["data"].items(), *exported["files"].items()]),
    ]
    return render(
        TEMPLATES / "report.html",
        corpus=corpus,
        claims=claims,
        confidence=confidence,
        parts=parts,
        answer=answer,
        explanations=TypeAdapter(list[Explanation]).validate_python(exported["examples"]),
        meanings=MEANINGS,
        provenance=sources,
        params=params,
    )

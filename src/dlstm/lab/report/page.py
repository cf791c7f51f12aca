"""results/report.html: one page that needs no other file."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from dlstm.explain.explanation import MEANINGS, Explanation
from dlstm.explain.html import render
from dlstm.lab.report import TEMPLATES
from dlstm.lab.report.verdicts import Claim
from dlstm.metrics.table import Table, chance, read_tables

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


@dataclass
class Page:
    corpus: str
    encoder: str
    confidence: float
    seeds: int
    findings: list[str] = field(default_factory=list)
    answer: Part | None = None
    experiments: Part | None = None
    claims: dict[str, Sequence[Claim]] = field(default_factory=dict)  # by paper
    parts: list[Part] = field(default_factory=list)
    explanations: list[Explanation] = field(default_factory=list)
    provenance: list[Table] = field(default_factory=list)

    def describe_export(
        self, provenance: Mapping[str, Mapping[str, str]], exported: Mapping[str, Any]
    ) -> None:
        self.explanations = TypeAdapter(list[Explanation]).validate_python(exported["examples"])
        self.provenance = [
            Table.of("Versions", ["Package", "Version"], list(provenance["versions"].items())),
            Table.of("Devices", ["Stage", "Trained on"], list(provenance["devices"].items())),
            Table.of(
                "Checksums", ["File", "SHA-256"], [*provenance["data"].items(), *exported["files"].items()]
            ),
        ]

    def html(self, params: str) -> str:
        return render(
            TEMPLATES / "report.html",
            **vars(self),
            chance=chance(self.seeds),
            meanings=MEANINGS,
            params=params,
        )

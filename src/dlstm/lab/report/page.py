"""results/report.html: one page that needs no other file, and links to those beside it."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from dlstm.explain.explanation import MEANINGS, Explanation
from dlstm.explain.html import render
from dlstm.lab import paths
from dlstm.lab.report import TEMPLATES
from dlstm.lab.report.verdicts import Claim
from dlstm.metrics.table import Table, chance, read_tables

EXAMPLES = [
    ("A young woman is slicing a tomato in the kitchen", "A person is cutting a vegetable"),
    ("Two dogs are chasing a red ball", "Three dogs are sleeping next to a ball"),
    ("The children are not swimming in the lake", "Some kids are swimming in the lake"),
]


class Paper(NamedTuple):
    citation: str
    url: str


DLSTM_PAPER = Paper("Zhu et al. 2018: D-LSTM", "https://doi.org/10.1371/journal.pone.0193919")
IUBC_PAPER = Paper("Lopez-Gazpio et al. 2016: iUBC", "https://aclanthology.org/S16-1119/")
SPLITS = {"train": "Train", "dev": "Dev", "test": "Test", "pretrain": "Pre-train"}
FILES = {
    paths.HEADLINE: "the headline figures",
    paths.SCORES: "every score of every seed",
    paths.NUMBERS: "the same as LaTeX macros",
    paths.PROVENANCE: "versions and checksums",
}


@dataclass(frozen=True)
class Part:
    """Each table and figure is known by its address from the report, without the extension."""

    title: str
    tables: dict[str, Table]
    figures: dict[str, str]  # PNG in base64
    note: str = ""

    @classmethod
    def read(cls, title: str, tables: Path, figures: Path, note: str = "") -> "Part":
        pictures = {
            _address(figures / file.stem): base64.b64encode(file.read_bytes()).decode()
            for file in sorted(figures.glob("*.png"))
        }
        return cls(
            title, {_address(tables / name): own for name, own in read_tables(tables).items()}, pictures, note
        )


@dataclass
class Page:
    corpus: str
    encoder: str
    confidence: float
    seeds: int
    findings: list[str] = field(default_factory=list)
    answer: Part | None = None
    experiments: Part | None = None
    claims: dict[Paper, Sequence[Claim]] = field(default_factory=dict)
    sizes: dict[str, Mapping[str, int]] = field(default_factory=dict)  # by data set and split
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
        rows = [
            [name, *(f"{own[split]:,}" if own.get(split) else "" for split in SPLITS)]
            for name, own in self.sizes.items()
        ]
        files = [paths.HEADLINE] if self.corpus == "own_alignments" else FILES
        return render(
            TEMPLATES / "report.html",
            **vars(self),
            chance=chance(self.seeds),
            meanings=MEANINGS,
            params=params,
            data=Table.of("Pairs", ["Pairs", *SPLITS.values()], rows),
            files={_address(file): FILES[file] for file in files},
        )


def _address(path: Path) -> str:
    return path.relative_to(paths.REPORT.parent).as_posix()

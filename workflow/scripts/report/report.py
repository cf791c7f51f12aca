"""Write the page with everything on it."""

from typing import Any

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.report.answer import verdict
from dlstm.lab.report.headline import findings
from dlstm.lab.report.page import DLSTM_PAPER, IUBC_PAPER, Page, Part
from dlstm.support.files import write_text
from dlstm.support.records import read_json

CORPORA = {"sick": "SICK", "sample": "The sample", "own": "Your pairs"}


def main(params: Params) -> None:
    page = Page(params.corpus, params.encoder, params.compare.confidence, len(params.seeds))
    significance: dict[str, Any] = {}
    variants: dict[str, Any] = {}
    if params.corpus != "own_alignments":
        significance, variants = read_json(paths.SIGNIFICANCE), read_json(paths.VARIANT_SCORES)
        page.claims[DLSTM_PAPER] = read_json(paths.CLAIMS)
        page.sizes[CORPORA[params.corpus]] = read_json(paths.PAIR_COUNTS)["pairs"]
        page.experiments = Part.read("Your experiments", paths.EXPERIMENT_TABLES, paths.EXPERIMENT_FIGURES)
        note = f"Where there are labels, the paper's SVM learns from {params.entailment.max_pairs:,} pairs at most."
        page.parts.append(Part.read("D-LSTM", paths.TABLES, paths.FIGURES, note * (params.corpus == "own")))
        page.describe_export(read_json(paths.PROVENANCE), read_json(paths.EXPORTED))
    if params.corpus == "own":
        summary = verdict(
            read_json(paths.SELECTION), read_json(paths.MODEL_SCORES), read_json(paths.ERRORS)["pairs"]
        )
        page.answer = Part.read("Which model to use", paths.ANSWER_TABLES, paths.ANSWER_FIGURES, summary)
    elif claims := read_json(paths.ISTS_CLAIMS):
        page.claims[IUBC_PAPER] = claims
        page.sizes |= {f"iSTS {name}": own for name, own in read_json(paths.ISTS_PAIR_COUNTS).items()}
        page.parts.append(Part.read("iUBC", paths.ISTS_TABLES, paths.ISTS_FIGURES))
    if paths.EXTENSION_TABLES.is_dir():
        note = "These come from the last run of the opt-in stages, with the params of that time."
        page.parts.append(Part.read("Extensions", paths.EXTENSION_TABLES, paths.EXTENSION_FIGURES, note))
    page.findings = findings(read_json(paths.HEADLINE), page.claims.values(), significance, variants)
    write_text(paths.REPORT, page.html(paths.PARAMS.read_text(encoding="utf-8")))

"""Write the page with everything on it."""

from dlstm.lab.report.answer import verdict
from dlstm.lab.report.page import Part, report_page
from dlstm.lab.workflow import paths
from dlstm.support.files import write_text
from dlstm.support.params import Params
from dlstm.support.records import read_json


def main(params: Params) -> None:
    claims = {"Zhu et al. 2018: D-LSTM": read_json(paths.CLAIMS)}
    limit = params.entailment.max_pairs
    note = f"Where there are labels, the paper's SVM learns from {limit:,} pairs at most." * (
        params.corpus == "own"
    )
    parts = [Part.read("D-LSTM", paths.TABLES, paths.FIGURES, note)]
    if params.corpus != "own":
        claims["Lopez-Gazpio et al. 2016: iUBC"] = read_json(paths.ISTS_CLAIMS)
        parts.append(Part.read("iUBC", paths.ISTS_TABLES, paths.ISTS_FIGURES))
    if paths.EXTENSION_TABLES.is_dir():
        note = "These come from the last run of `./run extensions`, with the params of that time."
        parts.append(Part.read("Extensions", paths.EXTENSION_TABLES, paths.EXTENSION_FIGURES, note))
    answer = None
    if paths.ANSWER_TABLES.is_dir():
        summary = verdict(read_json(paths.SELECTION), read_json(paths.MODEL_SCORES))
        answer = Part.read("Which model to use", paths.ANSWER_TABLES, paths.ANSWER_FIGURES, summary)
    records = read_json(paths.PROVENANCE), read_json(paths.EXPORTED)
    text = paths.PARAMS.read_text(encoding="utf-8")
    write_text(
        paths.REPORT,
        report_page(params.corpus, claims, params.compare.confidence, parts, *records, text, answer),
    )

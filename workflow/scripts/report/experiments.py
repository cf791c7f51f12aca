"""Write the tables and figures of the variants, the test sets and the peers."""

from dlstm.evaluation import BASELINE, describe_seen, evaluation_table
from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.report.dlstm_tables import encoder_note
from dlstm.lab.report.plotting import write_figures
from dlstm.lab.report.test_sets import set_tables
from dlstm.lab.report.variant_figures import variant_figures
from dlstm.lab.report.variants import variant_table
from dlstm.lab.steps.scoring import read_scores
from dlstm.metrics.table import chance, write_tables
from dlstm.support.records import read_json


def main(params: Params) -> None:
    tables, figures, confidence, seeds = {}, {}, params.compare.confidence, len(params.seeds)
    if verdicts := read_json(paths.VARIANT_SCORES):
        study = read_json(paths.STUDY)
        tables["variants"] = variant_table(verdicts, study, params.metric, confidence, seeds)
        figures = variant_figures(verdicts, study["systems"], params.metric, confidence)
    if (sizes := read_json(paths.SET_SIZES)).keys() - {"dev", "test"}:
        tables |= set_tables(read_scores(paths.SCORES), sizes, params.metric)
    # Own pairs have their peers in the answer.
    if params.corpus != "own" and (peers := read_json(paths.PEER_SCORES))["models"]:
        note = f"{encoder_note(params.encoder)} In brackets, the {confidence:.0%} interval over {chance(seeds)}. "
        note += describe_seen(peers["models"], peers["pairs"], "test pairs")
        names = {"malstm": "MaLSTM", "dlstm": "D-LSTM", BASELINE: "TF-IDF"}
        tables["peers"] = evaluation_table(
            "Our models and their peers, on the test set", peers["models"], note.strip(), names
        )
    write_tables(paths.EXPERIMENT_TABLES, tables, is_sample=params.corpus == "sample")
    write_figures(paths.EXPERIMENT_FIGURES, figures, params.figures.dpi, is_sample=params.corpus == "sample")

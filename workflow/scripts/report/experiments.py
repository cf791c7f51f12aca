"""Write the tables and the figure of the variants and the peers."""

from dlstm.evaluation import BASELINE, describe_seen, evaluation_table
from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.report.dlstm_tables import encoder_note
from dlstm.lab.report.experiments import variant_table
from dlstm.lab.report.plotting import interval_figure, write_figures
from dlstm.metrics.table import chance, write_tables
from dlstm.support.records import read_json


def main(params: Params) -> None:
    tables, figures, confidence, seeds = {}, {}, params.compare.confidence, len(params.seeds)
    if variants := read_json(paths.VARIANT_SCORES):
        tables["variants"] = variant_table(variants, params.metric, confidence, seeds)
        axis = f"Difference from the base in development {params.metric.capitalize()}, with {confidence:.0%} interval"
        figures["variants"] = interval_figure({"Variants": variants}, axis)
    if (
        params.corpus != "own" and (peers := read_json(paths.PEER_SCORES))["models"]
    ):  # own pairs have them in the answer
        note = f"{encoder_note(params.encoder)} In brackets, the {confidence:.0%} interval over {chance(seeds)}. "
        note += describe_seen(peers["models"], peers["pairs"], "test pairs")
        names = {"malstm": "MaLSTM", "dlstm": "D-LSTM", BASELINE: "TF-IDF"}
        tables["peers"] = evaluation_table(
            "Our models and their peers, on the test set", peers["models"], note.strip(), names
        )
    write_tables(paths.EXPERIMENT_TABLES, tables, is_sample=params.corpus == "sample")
    write_figures(paths.EXPERIMENT_FIGURES, figures, params.figures.dpi, is_sample=params.corpus == "sample")

"""Gather the headline figures, as means over seeds."""

from typing import Any

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.report.headline import exported_scores, ists_by_system, read_model_scores
from dlstm.metrics.scores import means
from dlstm.support.records import read_json, write_metrics


def main(params: Params) -> None:
    headline: dict[str, Any] = {}
    if params.corpus != "own_alignments":
        dev = read_json(paths.DEV_SCORES)
        headline[params.corpus] = means(
            {model: scores | dev[model] for model, scores in read_model_scores().items()}
        )
    if params.corpus == "own":
        headline["own"]["exported"] = exported_scores(
            read_json(paths.MODEL_SCORES)[read_json(paths.SELECTION)["chosen"]]
        )
    elif scores := read_json(paths.ISTS_SCORES):
        headline["ists"] = means(ists_by_system(scores, read_json(paths.ISTS_DEV_SCORES)))
    write_metrics(paths.HEADLINE, headline)

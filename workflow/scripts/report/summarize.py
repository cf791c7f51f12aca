"""Gather the headline figures, as means over seeds."""

from dlstm.lab.report.headline import ists_by_system, read_model_scores
from dlstm.lab.workflow import paths
from dlstm.metrics.scores import means
from dlstm.support.params import Params
from dlstm.support.records import read_json, write_metrics


def main(params: Params) -> None:
    headline: dict[str, object] = {params.corpus: read_model_scores()}
    if params.corpus != "own":
        headline["ists"] = ists_by_system(read_json(paths.ISTS_SCORES))
    write_metrics(paths.HEADLINE, means(headline))

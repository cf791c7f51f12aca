"""Gather the headline figures, as means over seeds."""

from dlstm.metrics.scores import means
from dlstm.report.headline import ists_by_system, read_model_scores
from dlstm.support import paths
from dlstm.support.files import read_json, write_metrics
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    headline: dict[str, object] = {params.corpus: read_model_scores()}
    if params.corpus != "own":
        headline["ists"] = ists_by_system(read_json(paths.ISTS_SCORES))
    write_metrics(paths.HEADLINE, means(headline))


if __name__ == "__main__":
    run_stage(main)

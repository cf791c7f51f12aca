"""Test whether the mask, and pre-training, change test Pearson by more than chance, and how stable it is."""

from pathlib import Path

import numpy as np

from dlstm.common.files import write_metrics
from dlstm.config import Params
from dlstm.corpora.pairs import read_pairs
from dlstm.relatedness.sweep import contrasts, read_choice
from dlstm.report.predictions import read_predictions
from dlstm.report.statistics import paired_bootstrap, stability
from dlstm.stage import run_stage


def main(params: Params) -> None:
    predictions = read_predictions(Path("data/predictions/relatedness.parquet"))
    gold = np.array([pair.score for pair in read_pairs(Path("data/pairs/test.parquet"))])
    chosen = read_choice(Path("results/metrics/choice.json"))
    rivals = {
        name: (predictions[one.name], predictions[other.name])
        for name, (one, other) in contrasts(chosen, params.starts).items()
    }
    dlstm = predictions[chosen["dlstm"].name]
    rivals["tuned_vs_dlstm"] = (
        read_predictions(Path("data/predictions/tuned/relatedness.parquet"))["tuned"],
        dlstm,
    )
    results = {
        name: paired_bootstrap(one, other, gold, params.compare) for name, (one, other) in rivals.items()
    }
    write_metrics(Path("results/metrics/significance.json"), results)
    write_metrics(
        Path("results/metrics/without-worst.json"), stability(dlstm, gold, params.compare.drop_worst)
    )


if __name__ == "__main__":
    run_stage(main)

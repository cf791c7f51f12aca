"""Test whether the mask, and pre-training, change test Pearson by more than chance."""

from pathlib import Path

import numpy as np

from dlstm.common.files import write_metrics
from dlstm.config import Params
from dlstm.corpora.pairs import read_pairs
from dlstm.relatedness.sweep import contrasts, read_choice
from dlstm.report.predictions import read_predictions
from dlstm.report.statistics import paired_bootstrap
from dlstm.stage import run_stage


def main(params: Params) -> None:
    predictions = read_predictions(Path("data/predictions/relatedness.parquet"))
    gold = np.array([pair.score for pair in read_pairs(Path("data/pairs/test.parquet"))])
    results = {
        name: paired_bootstrap(predictions[first.name], predictions[second.name], gold, params.compare)
        for name, (first, second) in contrasts(
            read_choice(Path("results/metrics/choice.json")), params.starts
        ).items()
    }
    write_metrics(Path("results/metrics/significance.json"), results)


if __name__ == "__main__":
    run_stage(main)

"""Score every run of the sweep on the test set."""

from pathlib import Path

import numpy as np

from dlstm.common.files import write_metrics
from dlstm.config import Params
from dlstm.corpora.pairs import read_pairs, read_score_range
from dlstm.relatedness.dataset import Dataset
from dlstm.relatedness.kernel import predict_scores
from dlstm.relatedness.sweep import load_sweep
from dlstm.report.predictions import write_predictions
from dlstm.report.series import write_series
from dlstm.report.statistics import relatedness_scores
from dlstm.stage import run_stage

PAIRS = Path("data/pairs")


def main(params: Params) -> None:
    sweep = load_sweep(Path("models/relatedness/sweep"), params.alphas, params.starts)
    data, pairs = Dataset.load(Path("data/encoded/test.safetensors")), read_pairs(PAIRS / "test.parquet")
    gold = np.array([pair.score for pair in pairs])
    predictions = {
        variant.name: predict_scores(run.checkpoint, data, read_score_range(PAIRS))
        for variant, run in sweep.items()
    }
    write_predictions(
        Path("data/predictions/relatedness.parquet"), predictions, params.seeds, [pair.id for pair in pairs]
    )

    scores = {name: relatedness_scores(predicted, gold) for name, predicted in predictions.items()}
    details = {
        variant.name: {
            **scores[variant.name],
            "dev_pearson": run.best_dev_pearson,
            "epochs": run.checkpoint.epochs,
        }
        for variant, run in sweep.items()
    }
    write_metrics(Path("results/metrics/sweep.json"), details)
    by_alpha = {
        str(start): [
            (variant.alpha, scores[variant.name]["pearson"]["mean"])
            for variant in sweep
            if variant.start == start
        ]
        for start in params.starts
    }
    write_series(Path("results/plots/alpha"), "alpha", "test_pearson", by_alpha)


if __name__ == "__main__":
    run_stage(main)

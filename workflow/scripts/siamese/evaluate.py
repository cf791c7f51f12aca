"""Score every run of the sweep on the test set."""

from typing import Any

import pandas as pd

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import curve, read_score_range, read_split, write_csv, write_predictions
from dlstm.metrics.scores import relatedness_scores
from dlstm.siamese.dataset import Dataset
from dlstm.siamese.scoring import predict
from dlstm.siamese.sweep import load_sweep
from dlstm.support.records import write_metrics
from dlstm.text.pairs import gold_scores


def main(params: Params) -> None:
    sweep = load_sweep(paths.SWEEP, params.alphas, params.starts)
    data, pairs = Dataset.load(paths.encoded("test")), read_split("test")
    predictions = {
        point.name: predict(run.checkpoint, data, read_score_range()) for point, run in sweep.items()
    }
    write_predictions(paths.SWEEP_PREDICTIONS, predictions, params.seeds, pairs)

    scores: dict[str, dict[str, Any]] = {
        point.name: {
            **relatedness_scores(predictions[point.name], gold_scores(pairs)),
            "dev_pearson": run.best_dev_pearson,
            "epochs": run.checkpoint.epochs,
            "device": run.checkpoint.device,
        }
        for point, run in sweep.items()
    }
    write_metrics(paths.SWEEP_SCORES, scores)
    curves = {point.name: curve(run.dev_pearson) for point, run in sweep.items()}
    write_csv(paths.SWEEP_CURVES, pd.concat(curves, names=["run"]).reset_index("run"))
    for start in params.starts:
        points = [(own.alpha, scores[own.name]["pearson"]["mean"]) for own in sweep if own.start == start]
        write_csv(paths.ALPHA_PLOTS / f"{start}.csv", pd.DataFrame(points, columns=["alpha", "test_pearson"]))

"""Score every run of the sweep on the test set."""

from typing import Any

import pandas as pd

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.predictions import write_predictions
from dlstm.lab.steps.scoring import spreads
from dlstm.lab.steps.stored import curve, read_sets, write_csv
from dlstm.lab.steps.systems import by_network, training_pairs
from dlstm.siamese.sweep import load_sweep
from dlstm.support.records import write_metrics


def main(params: Params) -> None:
    sweep, sets = load_sweep(paths.SWEEP, params.alphas, params.starts), read_sets("test")
    learned = {start: training_pairs(start == "pretrained") for start in params.starts}
    systems = {
        point.name: by_network(run.checkpoint, sets, learned[point.start]) for point, run in sweep.items()
    }
    write_predictions(paths.SWEEP_PREDICTIONS, systems, sets)

    scores: dict[str, dict[str, Any]] = {
        point.name: {
            **spreads(systems[point.name]["test"], sets["test"]),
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

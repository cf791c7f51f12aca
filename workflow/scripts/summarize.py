"""Gather the headline figures, as means over seeds."""

from pathlib import Path

from dlstm.common.files import read_json, write_metrics
from dlstm.config import Params
from dlstm.relatedness.sweep import read_choice
from dlstm.stage import run_stage

METRICS = Path("results/metrics")


def main(params: Params) -> None:
    sweep = read_json(METRICS / "sweep.json")
    models = {}
    for model, variant in read_choice(METRICS / "choice.json").items():
        models[model] = {name: sweep[variant.name][name]["mean"] for name in ("pearson", "spearman", "mse")}
        models[model]["entailment_accuracy"] = read_json(METRICS / f"entailment-{model}.json")["accuracy"][
            "mean"
        ]
    write_metrics(Path("results/metrics.json"), {params.corpus: models})


if __name__ == "__main__":
    run_stage(main)

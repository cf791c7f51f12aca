"""Gather the headline figures, as means over seeds."""

from pathlib import Path
from typing import Any

from dlstm.common.files import read_json, write_metrics
from dlstm.config import Params
from dlstm.relatedness.sweep import read_choice
from dlstm.report.statistics import means
from dlstm.stage import run_stage

METRICS = Path("results/metrics")


def main(params: Params) -> None:
    sweep = read_json(METRICS / "sweep.json")
    models = {}
    for model, variant in read_choice(METRICS / "choice.json").items():
        models[model] = {name: sweep[variant.name][name] for name in ("pearson", "spearman", "mse")}
        if entailment := read_json(METRICS / f"entailment-{model}.json"):
            models[model]["entailment_accuracy"] = entailment["accuracy"]
    models["tuned"] = read_json(METRICS / "tuned.json")["test"]
    headline: dict[str, dict[str, Any]] = {params.corpus: models}
    if params.corpus != "own":
        for dataset, systems in read_json(METRICS / "ists.json").items():
            year, _, name = dataset.partition("-")
            for system, scores in systems.items() if year == "2016" else ():
                headline.setdefault("ists", {}).setdefault(system, {})[name] = scores
    write_metrics(Path("results/metrics.json"), means(headline))


if __name__ == "__main__":
    run_stage(main)

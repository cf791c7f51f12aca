"""The figures that results/metrics.json and the overview table share, from the committed numbers."""

from collections.abc import Mapping
from typing import Any

from dlstm.corpora.chunked import of_2016
from dlstm.lab.workflow import paths
from dlstm.metrics.scores import METRICS, Spread
from dlstm.siamese.sweep import read_choice
from dlstm.support.records import read_json


def read_model_scores() -> dict[str, dict[str, Spread]]:
    """Of malstm, dlstm and tuned."""
    sweep, models = read_json(paths.SWEEP_SCORES), {}
    for model, variant in read_choice(paths.CHOICE).items():
        models[model] = {name: sweep[variant.name][name] for name in METRICS}
        if entailment := read_json(paths.entailment_scores(model)):
            models[model]["entailment_accuracy"] = entailment["accuracy"]
    return {**models, "tuned": read_json(paths.TUNED_SCORES)["test"]}


def ists_by_system(scores: Mapping[str, Mapping[str, Any]]) -> dict[str, dict[str, Any]]:
    systems: dict[str, dict[str, Any]] = {}
    for dataset in of_2016(scores):
        for system, own in scores[dataset].items():
            systems.setdefault(system, {})[dataset.partition("-")[2]] = own
    return systems

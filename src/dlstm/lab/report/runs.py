"""How much each headline model changed between two runs, and whether that beats noise."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from dlstm.lab.steps.alignments import CONTROL, SystemOutputs
from dlstm.lab.steps.stored_run import SPLITS, StoredRun, flattened
from dlstm.metrics.intervals import Estimate, correlation_estimates, judged
from dlstm.metrics.settings import CompareSettings
from dlstm.text.pairs import gold_scores

ALIGNMENT_MEASURES = {"gold": "type_score", "system": "type_score_system_chunks"}


@dataclass(frozen=True)
class Figures:
    """Of one model on one split. The first estimate is the one that decides."""

    pairs: list[Any]  # equal for two runs that were measured on the same pairs with the same gold
    estimates: dict[str, Estimate]


def compare_runs(before: StoredRun, after: StoredRun) -> dict[str, dict[str, dict[str, Any] | None]]:
    """By model and split; None where a run lacks the predictions. A further measure has a change of its own inside."""
    settings, metric = CompareSettings(**after.params["compare"]), after.params.get("metric", "pearson")
    apart = settings.model_copy(
        update={"seed": settings.seed + 1}
    )  # draws that pair up with none of the others
    has_same_seeds = before.params["seeds"] == after.params["seeds"]
    changes: dict[str, dict[str, dict[str, Any] | None]] = {}
    for split in SPLITS:
        old, new = (dict(_figures(run, split, metric, settings)) for run in (before, after))
        unpaired = [model for model in new if model in old and old[model].pairs != new[model].pairs]
        if unpaired:
            old |= {
                model: figures
                for model, figures in _figures(before, split, metric, apart)
                if model in unpaired
            }
        for model in (model for model in new if model in old):
            (measure, change), *further = (
                (
                    measure,
                    _change(old[model].estimates[measure], estimate, has_same_seeds, settings.confidence),
                )
                for measure, estimate in new[model].estimates.items()
                if measure in old[model].estimates
            )
            entry = {**change, "measure": measure, "paired": model not in unpaired, **dict(further)}
            changes.setdefault(model, dict.fromkeys(SPLITS))[split] = entry
    return changes


def changed_params(before: StoredRun, after: StoredRun) -> dict[str, tuple[object, object]]:
    old, new = (dict(flattened(run.params)) for run in (before, after))
    return {key: (old.get(key), new.get(key)) for key in old | new if old.get(key) != new.get(key)}


def _change(old: Estimate, new: Estimate, has_same_seeds: bool, confidence: float) -> dict[str, Any]:
    if has_same_seeds and len(old.runs) == len(new.runs):
        comparison = (new - old).against(confidence)
    else:
        comparison = new.against_other_seeds(old, confidence)
    return {"before": float(old.runs.mean()), "after": float(new.runs.mean()), **judged(comparison)}


def _figures(
    run: StoredRun, split: str, metric: str, settings: CompareSettings
) -> Iterator[tuple[str, Figures]]:
    if scored := run.relatedness.get(split):
        rows = [(pair.first, pair.second, pair.score) for pair in scored.pairs]
        order = sorted(
            range(len(rows)), key=rows.__getitem__
        )  # the same pairs in another order still pair up
        for model, predicted in scored.models.items():
            estimates = correlation_estimates(predicted[:, order], gold_scores(scored.pairs)[order], settings)
            yield model, Figures(sorted(rows), {metric: estimates[metric], **estimates})
    if datasets := run.alignment.get(split):
        yield from _alignment_figures(datasets, settings)


def _alignment_figures(
    datasets: Mapping[str, SystemOutputs], settings: CompareSettings
) -> Iterator[tuple[str, Figures]]:
    """Type+Score, as the mean over the data sets."""
    outputs = [datasets[name] for name in sorted(datasets)]
    gold = [(pair.tokens, pair.links) for dataset in outputs for pair in dataset.gold]
    by_dataset = [dataset.estimates(settings) for dataset in outputs]
    for system, scenarios in outputs[0].systems.items():
        if system != CONTROL and all(system in dataset.systems for dataset in outputs):
            means = {
                ALIGNMENT_MEASURES[scenario]: Estimate.mean(
                    found[system, scenario, "type_score"] for found in by_dataset
                )
                for scenario in scenarios
            }
            yield system, Figures(gold, means)

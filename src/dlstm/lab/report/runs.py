"""How much each system changed between two runs, and whether that beats noise."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dlstm.lab.steps.alignments import CONTROL, SystemOutputs
from dlstm.lab.steps.scoring import PAIR_COLUMNS, pair_changes
from dlstm.lab.steps.stored import flattened
from dlstm.lab.steps.stored_run import SPLITS, StoredRun
from dlstm.metrics.intervals import Estimate, correlation_estimates, judged_together
from dlstm.metrics.settings import CompareSettings
from dlstm.text.pairs import Pair, gold_scores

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
    changes: dict[str, dict[str, dict[str, Any] | None]] = {}
    for split in SPLITS:
        old, new = (dict(_figures(run, split, metric, settings)) for run in (before, after))
        if split == "dev" and before.is_earlier != after.is_earlier:
            old.pop("exported", None)  # earlier releases measured it with its calibration
        shared = [model for model in new if model in old]
        if unpaired := [model for model in shared if old[model].pairs != new[model].pairs]:
            old |= {model: own for model, own in _figures(before, split, metric, apart) if model in unpaired}
        variants = [model for model in shared if model in (after.params.get("variants") or ())]
        judged: dict[str, dict[str, Any]] = {}
        for family in (*([model] for model in shared if model not in variants), variants):
            judged |= _judged(
                family, old, new, before.params["seeds"] == after.params["seeds"], settings.confidence
            )
        for model in shared:
            (measure, change), *further = judged[model].items()
            entry = {**change, "measure": measure, "paired": model not in unpaired, **dict(further)}
            changes.setdefault(model, dict.fromkeys(SPLITS))[split] = entry
    return changes


def _judged(
    family: Sequence[str],
    old: Mapping[str, Figures],
    new: Mapping[str, Figures],
    has_same_seeds: bool,
    confidence: float,
) -> dict[str, dict[str, Any]]:
    """By model and measure. The verdicts within a family are corrected for their number."""
    found: dict[str, dict[str, Any]] = {model: {} for model in family}
    for measure in (
        own for model in family[:1] for own in new[model].estimates if own in old[model].estimates
    ):
        sides = {model: (old[model].estimates[measure], new[model].estimates[measure]) for model in family}
        tests = {
            model: second.less(first, confidence, has_same_seeds) for model, (first, second) in sides.items()
        }
        for model, change in judged_together(tests, confidence).items():
            means = (float(side.runs.mean()) for side in sides[model])
            found[model][measure] = dict(zip(("before", "after"), means, strict=True)) | change
    return found


def changed_params(before: StoredRun, after: StoredRun) -> dict[str, tuple[object, object]]:
    old, new = (dict(flattened(run.params)) for run in (before, after))
    return {key: (old.get(key), new.get(key)) for key in old | new if old.get(key) != new.get(key)}


def changed_pairs(before: StoredRun, after: StoredRun) -> tuple[Sequence[str], list[Sequence[object]]]:
    """Columns and rows: for each system and split of both runs, the pairs that both have."""
    rows: list[Sequence[object]] = []
    for system, by_split in after.systems.items():
        for split in (split for split in by_split if split in before.systems.get(system, ())):
            old, new = (_contents(run.sets[split]) for run in (before, after))
            if old == new:
                places = dict(enumerate(range(len(new))))
            else:
                earlier = {content: index for index, content in enumerate(old)}
                places = {index: earlier[content] for index, content in enumerate(new) if content in earlier}
            pairs = [after.sets[split][index] for index in places]
            first = before.systems[system][split].scores[:, list(places.values())]
            rows += [
                (system, split, *row)
                for row in pair_changes(pairs, first, by_split[split].scores[:, list(places)])
            ]
    return PAIR_COLUMNS, rows


def _contents(pairs: Sequence[Pair]) -> list[tuple[str, str, float]]:
    return [(pair.first, pair.second, pair.score) for pair in pairs]


def _figures(
    run: StoredRun, split: str, metric: str, settings: CompareSettings
) -> Iterator[tuple[str, Figures]]:
    rows = _contents(pairs := run.sets.get(split, ()))
    order = sorted(range(len(rows)), key=rows.__getitem__)  # the same pairs in another order still pair up
    for model, own in run.systems.items():
        if split in own:
            estimates = correlation_estimates(
                own[split].scores[:, order], gold_scores(pairs)[order], settings
            )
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

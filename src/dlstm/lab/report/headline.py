"""The figures that results/metrics.json and the overview table share, from the committed numbers."""

import statistics
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from dlstm.lab import paths
from dlstm.lab.report.verdicts import Claim
from dlstm.metrics.scores import METRICS, Spread
from dlstm.siamese.sweep import read_choice
from dlstm.support.records import read_json
from dlstm.text.chunked import genre, headline_sets

Record = Mapping[str, Any]


def read_model_scores() -> dict[str, dict[str, Spread]]:
    """Of malstm, dlstm and tuned."""
    sweep, models = read_json(paths.SWEEP_SCORES), {}
    for model, point in read_choice(paths.CHOICE).items():
        models[model] = {name: sweep[point.name][name] for name in METRICS}
        if entailment := read_json(paths.entailment_scores(model)):
            models[model]["entailment_accuracy"] = entailment["accuracy"]
    return {**models, "tuned": read_json(paths.TUNED_SCORES)["test"]}


def ists_by_system(scores: Record, dev: Record) -> dict[str, dict[str, Any]]:
    """Both are by data set, system and scenario. The development figures are with gold chunks."""
    systems: dict[str, dict[str, Any]] = {}
    for dataset in headline_sets(scores):
        for system, scenarios in scores[dataset].items():
            systems.setdefault(system, {})[genre(dataset)] = {
                **scenarios,
                "dev": dev[dataset][system]["gold"],
            }
    return systems


def exported_scores(row: Record) -> dict[str, float]:
    """From the exported model's row in results/metrics/models.json."""
    figures = {**row["exported"], **{key: row[key] for key in ("dev_pearson", "dev_spearman")}}
    return {
        key: figures[key]
        for key in (*METRICS, "dev_pearson", "dev_spearman", "entailment_accuracy")
        if key in figures
    }


def findings(
    headline: Record, claims: Iterable[Sequence[Claim]], significance: Record, variants: Record
) -> list[str]:
    """A few points, for the top of the report."""
    sentences = []
    for models in (headline[corpus] for corpus in headline if corpus != "ists"):
        mask = significance[next(name for name in significance if name.startswith("dlstm_vs_malstm"))]
        sentences.append(
            f"On the test pairs, the D-LSTM has a Pearson correlation of {models['dlstm']['pearson']:.3f} with the "
            f"gold scores, and MaLSTM, which has no mask, has {models['malstm']['pearson']:.3f}. "
            f"That difference is {_standing(mask)}."
        )
        sentences.append(
            f"The tuned recipe has {models['tuned']['pearson']:.3f}, and its difference from the D-LSTM is "
            f"{_standing(significance['tuned_vs_dlstm'])}."
        )
    if systems := headline.get("ists"):
        run2, best = (
            statistics.fmean(scores["gold"]["type_score"] for scores in systems[name].values())
            for name in ("run2", "best")
        )
        sentences.append(
            f"In aligning gold chunks, iUBC's run 2 has a mean Type+Score of {run2:.3f}, "
            f"and our learned aligner {best:.3f}."
        )
    verdicts = Counter(claim["verdict"] for paper in claims for claim in paper)
    counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
    sentences.append(f"The verdicts on the {verdicts.total()} published claims are: {counts}.")
    if variants:
        better = [name for name, row in variants.items() if row["verdict"] == "better"]
        sentences.append(
            f"On the development pairs, these variants beat their base: {', '.join(better)}."
            if better
            else "No variant beats its base on the development pairs."
        )
        sentences += [
            f"{name}: {row['note']}".replace("`", "") for name, row in variants.items() if "note" in row
        ]
    return sentences


def _standing(change: Record) -> str:
    return "a clear gain" if change["low"] > 0 else "a clear loss" if change["high"] < 0 else "within noise"

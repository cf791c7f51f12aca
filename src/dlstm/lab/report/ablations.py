"""The opt-in results: the transformer's table, and the ablations as one table and one figure."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypedDict

from matplotlib.figure import Figure

from dlstm.lab.report.dlstm_tables import overview
from dlstm.lab.report.plotting import BLUE, GREY, ORANGE, style
from dlstm.lab.report.table import Table, comparison_cells, plus_minus
from dlstm.metrics.intervals import Comparison, pearson_estimates
from dlstm.metrics.scores import Spread, spread
from dlstm.support.arrays import Array
from dlstm.support.params import CompareSettings

CONTAMINATED = "CONTAMINATED"
OTHER_TEXT = "Exported D-LSTM against the untuned encoder"


class Ablation(TypedDict):
    group: str
    change: str
    changed: Spread
    reference: Spread
    comparison: Comparison


def ablations(
    group: str, changes: Mapping[str, Array], reference: Array, gold: Array, settings: CompareSettings
) -> list[Ablation]:
    """Each change's predictions against the reference's, both (seeds, pairs)."""
    before, *after = pearson_estimates({"": reference, **changes}, gold, settings).values()
    return [
        {
            "group": group,
            "change": change,
            "changed": spread(own.runs),
            "reference": spread(before.runs),
            "comparison": (own - before).against(settings.confidence),
        }
        for change, own in zip(changes, after, strict=True)
    ]


def leak_ablations(
    leaky: Array, clean: Array, gold: Array, planted: Array, settings: CompareSettings
) -> list[Ablation]:
    group = f"{planted.sum()} test pairs planted in pre-training"
    parts = {"all test pairs": planted | ~planted, "the planted pairs": planted, "the other pairs": ~planted}
    return [
        row
        for name, part in parts.items()
        for row in ablations(
            group, {f"{CONTAMINATED}, on {name}": leaky[:, part]}, clean[:, part], gold[part], settings
        )
    ]


def transformer_table(
    results: Mapping[str, Any], cross_encoder: Mapping[str, Any], encoder: str, nli: str
) -> Table:
    names = {
        "transformer": f"Transformer, α = {results['alpha']}",
        "transformer_alpha0": "Transformer, α = 0",
        "untuned_encoder": "Untuned encoder",
    }
    table = overview(
        "Transformers on the test set",
        {names[model]: own for model, own in results["test"].items()}
        | {"NLI cross-encoder, fine-tuned": cross_encoder["test"]},
    )
    effect = "The mask changes Pearson by {}, interval {}, p {}.".format(
        *comparison_cells(results["mask_effect"])
    )
    versions = ", ".join(f"{name} {results['versions'][name]}" for name in ("torch", "transformers"))
    models = f"The encoder is {encoder}. The cross-encoder is {nli.partition('@')[0]}, with one seed."
    return replace(
        table, note=f"{table.note} {models} {effect} Trained on {results['device']} with {versions}."
    )


def ablation_table(ablations: Sequence[Ablation], confidence: float) -> Table:
    return Table.of(
        "Ablations, by test Pearson",
        [
            "Question",
            "Change",
            "With the change",
            "Reference",
            "Difference",
            f"{confidence:.0%} interval",
            "p",
        ],
        [
            [
                row["group"],
                row["change"],
                plus_minus(row["changed"]),
                plus_minus(row["reference"]),
                *comparison_cells(row["comparison"]),
            ]
            for row in ablations
        ],
        "Mean ± standard deviation over seeds; intervals cover the test pairs and the seeds. "
        f"The {CONTAMINATED} run has seen "
        "test labels: it measures a leak, and is not a result.",
    )


def ablation_figure(ablations: Sequence[Ablation], confidence: float) -> Figure:
    """A panel for each question, with a scale of its own."""
    groups = {
        name: [row for row in ablations if row["group"] == name]
        for name in dict.fromkeys(row["group"] for row in ablations)
    }
    figure = Figure(figsize=(8.5, 0.3 * len(ablations) + 0.85 * len(groups)), layout="constrained")
    panels = figure.subplots(
        len(groups), squeeze=False, height_ratios=[len(rows) + 0.3 for rows in groups.values()]
    )[:, 0]
    for axes, (name, rows) in zip(panels, groups.items(), strict=True):
        style(axes, name, "", "").axvline(0, color=GREY, linewidth=1)
        for position, row in enumerate(rows):
            result, color = row["comparison"], ORANGE if CONTAMINATED in row["change"] else BLUE
            axes.plot([result["low"], result["high"]], [position] * 2, color=color, linewidth=2)
            axes.plot(result["difference"], position, "o", color=color)
        axes.set_yticks(range(len(rows)), [row["change"] for row in rows])
        axes.set_ylim(len(rows) - 0.4, -0.6)
    panels[-1].set_xlabel(f"Difference in Pearson's r, with {confidence:.0%} interval")
    return figure

"""The ablations as one table and one figure."""

from collections.abc import Sequence
from typing import TypedDict

from matplotlib.figure import Figure

from dlstm.common.correlation import pearson
from dlstm.common.tensors import Array
from dlstm.report.plotting import BLUE, GREY, ORANGE, style
from dlstm.report.settings import CompareSettings
from dlstm.report.statistics import Comparison, Spread, paired_bootstrap, spread
from dlstm.report.table import Table, comparison_cells, plus_minus

CONTAMINATED = "CONTAMINATED"
OTHER_TEXT = "Shipped model against the untuned encoder"


class Ablation(TypedDict):
    group: str
    change: str
    changed: Spread
    reference: Spread
    comparison: Comparison


def ablation(
    group: str, change: str, changed: Array, reference: Array, gold: Array, settings: CompareSettings
) -> Ablation:
    return {
        "group": group,
        "change": change,
        "changed": spread(pearson(changed, gold)),
        "reference": spread(pearson(reference, gold)),
        "comparison": paired_bootstrap(changed, reference, gold, settings),
    }


def ablation_table(ablations: Sequence[Ablation], confidence: float) -> Table:
    return Table(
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
        "Mean ± standard deviation over seeds; paired bootstrap over test pairs and seeds. "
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

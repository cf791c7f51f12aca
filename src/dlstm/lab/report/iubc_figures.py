"""Fig 2 of Lopez-Gazpio et al. 2016, and the confusion of labels."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from dlstm.lab.report.plotting import BLUE, ORANGE, band, style

Curves = Mapping[str, Sequence[Sequence[float]]]  # each (epochs, folds)


def cross_validation(curves: Mapping[str, Curves], dataset: str) -> Figure:
    figure = Figure(figsize=(8.5, 6.2), layout="constrained")
    grid = figure.subplots(2, 2, sharex=True, sharey="col")
    for row, cell in zip(grid, ("lstm", "rnn"), strict=True):
        for axes, (measure, task, unit) in zip(
            row, (("label_f", "labels", "Micro F"), ("score_pearson", "scores", "Pearson's r")), strict=True
        ):
            style(axes, f"{cell.upper()}, {task}", "Epoch" if cell == "rnn" else "", unit)
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
            for part, name, color, linestyle in (
                ("train", "Train", BLUE, "--"),
                ("held_out", "Held out", ORANGE, "-"),
            ):
                values = np.array(curves[cell][f"{measure}_{part}"]).T
                epochs = range(1, values.shape[1] + 1)
                band(
                    axes,
                    epochs,
                    values.mean(0),
                    values.std(0, ddof=1),
                    color,
                    linestyle=linestyle,
                    label=name,
                )
    title = f"Cross-validation on the {dataset} training set. Bands: ± 1 standard deviation over {len(values)} folds"
    figure.legend(
        *grid[0, 0].get_legend_handles_labels(),
        loc="outside lower center",
        ncols=2,
        frameon=False,
        title=title,
    )
    return figure


def confusion(matrices: Mapping[str, Mapping[str, Mapping[str, float]]]) -> Figure:
    """For each system: gold relation, then predicted relation, then the count."""
    figure = Figure(figsize=(4.8 * len(matrices), 4.8), layout="constrained")
    for axes, (system, matrix) in zip(
        figure.subplots(1, len(matrices), squeeze=False)[0], matrices.items(), strict=True
    ):
        counts = np.array([list(row.values()) for row in matrix.values()])
        shares = counts / np.maximum(counts.sum(1, keepdims=True), 1e-9)
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
        for (row, column), count in np.ndenumerate(counts):
            axes.text(
                column,
                row,
                f"{count:.0f}",
                ha="center",
                va="center",
                color="white" if shares[row, column] > 0.55 else "black",
            )
        axes.set_xticks(range(len(matrix)), list(matrix))
        axes.set_yticks(range(len(matrix)), list(matrix))
        axes.set(title=system, xlabel="Predicted", ylabel="Gold")
    figure.supxlabel("Labels of correctly aligned gold chunks, for one run on average", fontsize=10)
    return figure

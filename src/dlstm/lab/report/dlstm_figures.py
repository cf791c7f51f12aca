"""Figures 3-5 of Zhu et al. 2018, in the paper's line styles."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from dlstm.lab.report import dlstm_published as published
from dlstm.lab.report.plotting import BLUE, GREEN, GREY, ORANGE, PINK, band, bands_note, single
from dlstm.metrics.scores import Spread
from dlstm.siamese.sweep import SweepPoint

THICK, THIN = 2.4, 1.1
START_NAMES = {"pretrained": "pre-trained", "scratch": "not pre-trained"}


def _curves(
    title: str, sweep: Mapping[SweepPoint, pd.DataFrame], styles: Mapping[SweepPoint, dict[str, Any]]
) -> Figure:
    figure, axes = single(title, "Training epoch", "Pearson's r, development set")
    for point, line in styles.items():
        points = sweep[point]
        name = f"D-LSTM, α = {point.alpha}" if point.alpha else "MaLSTM"
        band(
            axes,
            points["epoch"],
            points["dev_pearson"],
            points["std"],
            label=f"{name}, {START_NAMES[point.start]}",
            **line,
        )
    axes.legend(loc="lower right", frameon=False, title=bands_note(points["std"]))
    return figure


def pretraining_curves(sweep: Mapping[SweepPoint, pd.DataFrame], chosen: SweepPoint) -> Figure:
    """Fig 3, at the paper's α if the sweep has it."""
    has_published = any(point.alpha == published.BEST_ALPHA for point in sweep)
    alpha = published.BEST_ALPHA if has_published else chosen.alpha
    styles = {
        point: {
            "color": BLUE if point.alpha else ORANGE,
            "linewidth": THICK if point.alpha else THIN,
            "linestyle": "-" if point.start == "pretrained" else "--",
        }
        for point in sweep
        if point.alpha in (0, alpha)
    }
    return _curves("D-LSTM and MaLSTM during training", sweep, styles)


def alpha_curves(
    sweep: Mapping[SweepPoint, pd.DataFrame], chosen: SweepPoint, alphas: Sequence[float]
) -> Figure:
    """Fig 4, for those of `alphas` that the sweep has, or else the chosen α."""
    shown = [
        point for point in sweep if point.start == chosen.start and point.alpha and point.alpha in alphas
    ]
    styles: dict[SweepPoint, dict[str, Any]] = {
        SweepPoint(0, chosen.start): {"color": ORANGE, "linestyle": ":"}
    }
    looks = itertools.cycle([(GREEN, THICK), (BLUE, THIN), (PINK, THICK), (GREY, THIN)])
    for point, (color, width) in zip(shown or [chosen], looks, strict=False):
        styles[point] = {"color": color, "linewidth": width}
    return _curves("The weight factor α during training", sweep, styles)


def alpha_sweep(scores: Mapping[SweepPoint, Spread], chosen: SweepPoint, is_sick: bool) -> Figure:
    """Fig 5."""
    figure, axes = single("Test Pearson for each weight factor", "Weight factor α", "Pearson's r, test set")
    for start, color, linestyle in (("pretrained", BLUE, "-"), ("scratch", ORANGE, ":")):
        shown = [point for point in scores if point.start == start]
        if not shown:
            continue
        band(
            axes,
            [point.alpha for point in shown],
            [scores[point]["mean"] for point in shown],
            [scores[point]["std"] for point in shown],
            color,
            linestyle=linestyle,
            linewidth=2,
            marker="o",
            markersize=4,
            label=f"Ours, {START_NAMES[start]}",
        )
        if is_sick:
            rows = published.RELATEDNESS[start]
            label = f"Published, {START_NAMES[start]}"
            axes.plot(
                list(rows),
                [row[0] for row in rows.values()],
                color=GREY,
                linestyle=linestyle,
                linewidth=1,
                marker="x",
                markersize=4,
                label=label,
            )
    axes.plot(
        chosen.alpha,
        scores[chosen]["mean"],
        "o",
        color="black",
        fillstyle="none",
        markersize=11,
        label="Chosen on development data",
    )
    figure.legend(
        loc="outside lower center",
        ncols=3,
        frameon=False,
        fontsize=9,
        title=bands_note(score["std"] for score in scores.values()),
    )
    return figure

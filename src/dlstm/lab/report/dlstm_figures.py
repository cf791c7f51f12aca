"""Figures 3-5 of Zhu et al. 2018, in the paper's line styles."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from dlstm.lab.report import dlstm_published as published
from dlstm.lab.report.plotting import BLUE, GREEN, GREY, ORANGE, PINK, band, single
from dlstm.metrics.scores import Spread
from dlstm.siamese.sweep import Variant

THICK, THIN = 2.4, 1.1
START_NAMES = {"pretrained": "pre-trained", "scratch": "not pre-trained"}


def _curves(
    title: str, sweep: Mapping[Variant, pd.DataFrame], styles: Mapping[Variant, dict[str, Any]]
) -> Figure:
    figure, axes = single(title, "Training epoch", "Pearson's r, development set")
    for variant, line in styles.items():
        points = sweep[variant]
        name = f"D-LSTM, α = {variant.alpha}" if variant.alpha else "MaLSTM"
        band(
            axes,
            points["epoch"],
            points["dev_pearson"],
            points["std"],
            label=f"{name}, {START_NAMES[variant.start]}",
            **line,
        )
    axes.legend(loc="lower right", frameon=False, title="Bands: ± 1 s.d. over seeds")
    return figure


def pretraining_curves(sweep: Mapping[Variant, pd.DataFrame], chosen: Variant) -> Figure:
    """Fig 3, at the paper's α if the sweep has it."""
    has_published = any(variant.alpha == published.BEST_ALPHA for variant in sweep)
    alpha = published.BEST_ALPHA if has_published else chosen.alpha
    styles = {
        variant: {
            "color": BLUE if variant.alpha else ORANGE,
            "linewidth": THICK if variant.alpha else THIN,
            "linestyle": "-" if variant.start == "pretrained" else "--",
        }
        for variant in sweep
        if variant.alpha in (0, alpha)
    }
    return _curves("Fig 3. D-LSTM and MaLSTM during training", sweep, styles)


def alpha_curves(sweep: Mapping[Variant, pd.DataFrame], chosen: Variant, alphas: Sequence[float]) -> Figure:
    """Fig 4, for those of `alphas` that the sweep has, or else the chosen α."""
    shown = [
        variant
        for variant in sweep
        if variant.start == chosen.start and variant.alpha and variant.alpha in alphas
    ]
    styles: dict[Variant, dict[str, Any]] = {Variant(0, chosen.start): {"color": ORANGE, "linestyle": ":"}}
    looks = itertools.cycle([(GREEN, THICK), (BLUE, THIN), (PINK, THICK), (GREY, THIN)])
    for variant, (color, width) in zip(shown or [chosen], looks, strict=False):
        styles[variant] = {"color": color, "linewidth": width}
    return _curves("Fig 4. The weight factor α during training", sweep, styles)


def alpha_sweep(scores: Mapping[Variant, Spread], chosen: Variant, is_sick: bool) -> Figure:
    """Fig 5."""
    figure, axes = single(
        "Fig 5. Test Pearson for each weight factor", "Weight factor α", "Pearson's r, test set"
    )
    for start, color, linestyle in (("pretrained", BLUE, "-"), ("scratch", ORANGE, ":")):
        variants = [variant for variant in scores if variant.start == start]
        if not variants:
            continue
        band(
            axes,
            [variant.alpha for variant in variants],
            [scores[variant]["mean"] for variant in variants],
            [scores[variant]["std"] for variant in variants],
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
        loc="outside lower center", ncols=3, frameon=False, fontsize=9, title="Bands: ± 1 s.d. over seeds"
    )
    return figure

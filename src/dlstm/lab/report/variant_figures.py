"""Where variants differ in one number, a curve; where they differ in two, a heat map."""

import itertools
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure

from dlstm.lab.report.plotting import BLUE, COLUMN, GREEN, GREY, ORANGE, PINK, interval_figure, style
from dlstm.lab.report.variants import Rows, described, short

SHARE = "train_share"


class Series(NamedTuple):
    """Systems that are alike but for the numbers under `keys`."""

    label: str
    keys: tuple[str, ...]
    points: dict[tuple[float, ...], Mapping[str, Any]]


def variant_figures(verdicts: Rows, systems: Rows, metric: str, confidence: float) -> dict[str, Figure]:
    """Named `variants`, curve_KEY and grid_KEY_KEY. A further figure of the same name gets a number."""
    axis = f"Development {metric.capitalize()}"
    width = min(COLUMN[0] + 0.08 * max(max(map(len, verdicts)) - 20, 0), 8.5)
    figures = {"variants": interval_figure({"": verdicts}, f"Difference, {confidence:.0%} interval", width)}
    by_keys = defaultdict(list)
    for series in find_series(systems):
        by_keys[series.keys].append(series)
    for keys, group in by_keys.items():
        stem = "_".join(["curve" if len(keys) == 1 else "grid", *(key.rpartition(".")[2] for key in keys)])
        for figure in [_curves(group, axis)] if len(keys) == 1 else [_heat_map(own, axis) for own in group]:
            names = (f"{stem}_{number}" if number > 1 else stem for number in itertools.count(1))
            figures[next(name for name in names if name not in figures)] = figure
    return figures


def find_series(systems: Rows) -> list[Series]:
    """Variants that set the same numbers say which vary. The base and any other variant join where they fit."""
    variants = [own for own in systems.values() if "changes" in own]
    usual = {(own["base"], key): value for own in variants for key, value in own["usual"].items()}
    groups = defaultdict(list)
    for own in variants:
        numbers = tuple(sorted(key for key, value in own["changes"].items() if type(value) in (int, float)))
        rest = {key: value for key, value in sorted(own["changes"].items()) if key not in numbers}
        groups[own["base"], numbers, described(rest)].append(own)

    def fixed(own: Mapping[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
        changes = sorted(own.get("changes", {}).items())
        return {key: value for key, value in changes if key not in keys and value != usual[own["base"], key]}

    found: dict[tuple[str, tuple[str, ...]], Series] = {}
    for (base, numbers, _), group in groups.items():
        varied = tuple(key for key in numbers if len({own["changes"][key] for own in group}) > 1)
        keys = varied or numbers
        if len(keys) not in (1, 2):
            continue
        shared, points = fixed(group[0], keys), {}
        for own in (systems[base], *(own for own in variants if own["base"] == base)):
            point = tuple(own.get("changes", {}).get(key, usual[base, key]) for key in keys)
            if fixed(own, keys) == shared and None not in point:
                points[point] = own
        if varied or len(points) > len(keys) + 1 or (keys == (SHARE,) and len(points) > 1):
            label = ", ".join(filter(None, [base, described(shared)]))
            found[label, keys] = Series(label, keys, dict(sorted(points.items())))
    return list(found.values())


def _curves(group: list[Series], axis: str) -> Figure:
    (key,), figure = group[0].keys, Figure(figsize=COLUMN, layout="constrained")
    axes = style(
        figure.add_subplot(), "", "Share of the training pairs" if key == SHARE else short(key), axis
    )
    has_spread = False
    for series, color in zip(group, itertools.cycle([BLUE, ORANGE, GREEN, PINK, GREY])):
        means, deviations = ([own["dev"][part] for own in series.points.values()] for part in ("mean", "std"))
        has_spread = None not in deviations
        at = [value for (value,) in series.points]
        axes.errorbar(
            at,
            means,
            deviations if has_spread else None,
            fmt="o-",
            color=color,
            capsize=3,
            label=series.label,
        )
    ticks = sorted({value for series in group for (value,) in series.points})
    if ticks[0] > 0 and ticks[-1] >= 8 * ticks[0]:
        axes.set_xscale("log")
        axes.minorticks_off()
    if len(ticks) <= 7:
        axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.legend(frameon=False, title="Bars: ± 1 SD over seeds" if has_spread else None)
    return figure


def _heat_map(series: Series, axis: str) -> Figure:
    """A base outside the grid would add a row and a column that are almost empty, so it is left out."""
    set_by_variants = [point for point, own in series.points.items() if "changes" in own]
    rows, columns = (sorted(set(values)) for values in zip(*set_by_variants, strict=True))
    cells = [[series.points.get((row, column)) for column in columns] for row in rows]
    means = np.array([[own["dev"]["mean"] if own else np.nan for own in line] for line in cells])
    size = max(COLUMN[0], 0.6 * len(columns) + 1), max(COLUMN[1], 0.3 * len(rows) + 1)
    figure = Figure(figsize=size, layout="constrained")
    axes = style(
        figure.add_subplot(), f"{axis}: {series.label}", short(series.keys[1]), short(series.keys[0])
    )
    axes.pcolormesh(means, cmap="Blues", edgecolors="white")
    dark = 0.4 * np.nanmin(means) + 0.6 * np.nanmax(means)
    for (row, column), mean in np.ndenumerate(means):
        if np.isfinite(mean):
            color = "white" if mean > dark else "black"
            axes.text(column + 0.5, row + 0.5, f"{mean:.3f}", ha="center", va="center", color=color)
    axes.set_xticks(np.arange(len(columns)) + 0.5, [f"{value:g}" for value in columns])
    axes.set_yticks(np.arange(len(rows)) + 0.5, [f"{value:g}" for value in rows])
    axes.grid(False)
    return figure

"""What all figures share: the style, bands over seeds, and files with the same bytes each time."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dlstm.support.files import atomic

matplotlib.rcdefaults()  # a user's matplotlibrc must not change a recorded figure
matplotlib.rcParams["pdf.fonttype"] = 42  # TrueType: venues reject the default, Type 3
matplotlib.rcParams["text.parse_math"] = False  # a $ in a user's name is text

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, PINK, GREY = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#555555"
COLUMN = (4.0, 2.9)  # inches. Scaled to one of two columns, such a figure has text of about 8 pt


def style(axes: Axes, title: str, x: str, y: str) -> Axes:
    axes.set(xlabel=x, ylabel=y)
    axes.set_title(title, loc="left", fontsize=11)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#EEEEEE")
    axes.set_axisbelow(True)
    return axes


def single(title: str, x: str, y: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(7, 4.4), layout="constrained")
    return figure, style(figure.add_subplot(), title, x, y)


def band(
    axes: Axes,
    x: Iterable[float],
    mean: Iterable[float],
    deviation: Iterable[float | None],
    color: str,
    **line: Any,
) -> None:
    """A line within a band. A deviation that is missing, as for one seed, draws no band."""
    at, middle, width = (np.array(list(values), float) for values in (x, mean, deviation))
    axes.plot(at, middle, color=color, **line)
    axes.fill_between(at, middle - width, middle + width, color=color, alpha=0.14, linewidth=0)


def write_figures(folder: Path, figures: Mapping[str, Figure], dpi: int, is_sample: bool) -> None:
    with atomic(folder) as partial:
        partial.mkdir()
        if not figures:
            (partial / ".gitkeep").touch()  # Git keeps no empty folder, and DVC would miss it
        for name, figure in figures.items():
            if is_sample:
                figure.suptitle("SAMPLE DATA, not the papers' corpora", color=ORANGE)
            figure.savefig(partial / f"{name}.png", dpi=dpi)
            figure.savefig(partial / f"{name}.pdf", metadata={"CreationDate": None})


def bands_note(deviations: Iterable[float | None]) -> str | None:
    """For a legend's title. One seed draws no band."""
    return (
        "Bands: ± 1 standard deviation over seeds"
        if np.isfinite(np.array(list(deviations), float)).any()
        else None
    )


def interval_figure(
    groups: Mapping[str, Mapping[str, Mapping[str, Any]]], x: str, width: float = 8.5
) -> Figure:
    """A panel for each group, with a scale of its own, and a line for each difference with its interval and verdict."""
    sizes = list(map(len, groups.values()))
    figure = Figure(figsize=(width, 0.3 * sum(sizes) + 0.85 * len(sizes) + 0.3), layout="constrained")
    panels = figure.subplots(len(sizes), squeeze=False, height_ratios=[size + 0.3 for size in sizes])[:, 0]
    for axes, (title, rows) in zip(panels, groups.items(), strict=True):
        style(axes, title, "", "").axvline(0, color=GREY, linewidth=1)
        for position, row in enumerate(rows.values()):
            color = {"better": GREEN, "worse": ORANGE}.get(row["verdict"], GREY)
            axes.plot([row["low"], row["high"]], [position] * 2, color=color, linewidth=2)
            axes.plot(row["difference"], position, "o", color=color)
        axes.set_yticks(range(len(rows)), list(rows))
        axes.set_ylim(len(rows) - 0.4, -0.6)
    panels[-1].set_xlabel(x)
    return figure

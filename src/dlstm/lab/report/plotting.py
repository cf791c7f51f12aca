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

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, PINK, GREY = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#555555"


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
        for name, figure in figures.items():
            if is_sample:
                figure.suptitle("SAMPLE DATA, not the papers' corpora", color=ORANGE)
            figure.savefig(partial / f"{name}.png", dpi=dpi)
            figure.savefig(partial / f"{name}.pdf", metadata={"CreationDate": None})

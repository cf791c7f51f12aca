"""Curves as CSV, for `dvc plots`."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from dlstm.common.files import atomic, write_text


def write_series(folder: Path, x: str, y: str, series: Mapping[str, Iterable[tuple[float, float]]]) -> None:
    with atomic(folder) as partial:
        for name, points in series.items():
            write_text(
                partial / f"{name}.csv", f"{x},{y}\n" + "".join(f"{at},{value:.6f}\n" for at, value in points)
            )

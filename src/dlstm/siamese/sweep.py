"""The runs of the α sweep, and the choice among them on development data."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from dlstm.siamese.checkpoint import Run
from dlstm.support.arrays import Array
from dlstm.support.records import read_json

Start = Literal["pretrained", "scratch"]


class SweepPoint(NamedTuple):
    alpha: float
    start: Start

    @property
    def name(self) -> str:
        """As DVC names the stage: train@0.5-scratch."""
        return f"{self.alpha}-{self.start}"


def sweep_points(alphas: Sequence[float], starts: Sequence[Start]) -> list[SweepPoint]:
    return [SweepPoint(alpha, start) for start in sorted(starts) for alpha in sorted(alphas)]


def load_sweep(folder: Path, alphas: Sequence[float], starts: Sequence[Start]) -> dict[SweepPoint, Run]:
    """Only the runs that params.yaml lists: the folder may still hold those of a removed α."""
    return {point: Run.load(folder / point.name) for point in sweep_points(alphas, starts)}


def parabola(alphas: Sequence[float], at: float) -> Array:
    """Weights, one for each α, whose sum over the scores is their least-squares parabola's value `at`.

    It is made of orthogonal polynomials, since LAPACK's solvers round differently on each processor.
    """
    points, weights = np.array([*alphas, at], float), np.zeros(len(alphas))
    basis: list[Array] = []
    for polynomial in (np.ones(len(points)), points, points * points)[: len(alphas)]:
        for earlier in basis:
            polynomial = polynomial - (polynomial * earlier)[:-1].sum() * earlier
        basis.append(polynomial / np.sqrt((polynomial * polynomial)[:-1].sum()))
        weights += basis[-1][:-1] * basis[-1][-1]
    return weights


def choose(dev_scores: Mapping[SweepPoint, float]) -> dict[str, SweepPoint]:
    """MaLSTM, and the α above 0 at which a parabola through the development scores is highest.

    Neighbouring α differ by less than seeds do, so the single best score would be mostly luck. Both
    models are pre-trained, if the sweep has that.
    """
    start = "pretrained" if any(point.start == "pretrained" for point in dev_scores) else "scratch"
    own = sorted(point for point in dev_scores if point.start == start)
    alphas, scores = [point.alpha for point in own], np.array([dev_scores[point] for point in own])
    fitted = {point: float((parabola(alphas, point.alpha) * scores).sum()) for point in own[1:]}
    return {"malstm": own[0], "dlstm": max(fitted, key=fitted.__getitem__)}


def read_choice(path: Path) -> dict[str, SweepPoint]:
    return {model: SweepPoint(choice["alpha"], choice["start"]) for model, choice in read_json(path).items()}

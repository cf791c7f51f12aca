"""Correlations and accuracy, and their spread over seeds."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypedDict

import numpy as np

from dlstm.support.arrays import Array

Measure = Callable[[Array, Array], Array]  # (seeds, pairs) predictions and (pairs,) gold to (seeds,)
CORRELATIONS = ("pearson", "spearman")


class Spread(TypedDict):
    mean: float
    std: float | None  # the sample standard deviation; one seed has none


class Stability(TypedDict):
    dropped: int
    metrics: dict[str, dict[str, Spread]]


def spread(values: Iterable[float]) -> Spread:
    array = np.array(list(values), float)
    return {"mean": float(array.mean()), "std": float(array.std(ddof=1)) if len(array) > 1 else None}


def means(tree: Mapping[str, Any]) -> dict[str, Any]:
    """Nested dictionaries, with each `Spread` in them replaced by its mean."""
    return {key: value["mean"] if "mean" in value else means(value) for key, value in tree.items()}


def pearson(first: Array, second: Array) -> Array:
    """Pearson's r along the last axis. A constant side, for which r is undefined, gives 0: it tells nothing."""
    first, second = (side - side.mean(-1, keepdims=True, dtype=np.float64) for side in (first, second))
    scale = np.sqrt((first**2).sum(-1) * (second**2).sum(-1))
    return np.asarray((first * second).sum(-1) / np.where(scale < 1e-20, np.inf, scale))


def spearman(predicted: Array, gold: Array) -> Array:
    return pearson(ranks(predicted), ranks(gold))


def mse(predicted: Array, gold: Array) -> Array:
    return np.asarray(((predicted - gold) ** 2).mean(-1))


def accuracy(predicted: Array, gold: Array) -> Array:
    return np.asarray((predicted == gold).mean(-1))


METRICS: dict[str, Measure] = {"pearson": pearson, "spearman": spearman, "mse": mse}


def without_worst(predicted: Array, gold: Array, count: int) -> tuple[Array, Array]:
    """Predictions and gold, both (seeds, pairs - count), without each seed's largest errors. Half at least stay."""
    kept = np.argsort(np.abs(predicted - gold), axis=-1, kind="stable")[
        :, : len(gold) - min(count, len(gold) // 2)
    ]
    return np.take_along_axis(predicted, kept, -1), gold[kept]


def changes_without_worst(predicted: Array, gold: Array, count: int) -> dict[str, dict[str, Array]]:
    """The paper's check, for each seed: how much Pearson and MSE move without the worst predictions."""
    found = {}
    for name in ("pearson", "mse"):
        before, after = METRICS[name](predicted, gold), METRICS[name](*without_worst(predicted, gold, count))
        change = np.divide(after - before, np.abs(before), out=np.zeros_like(before), where=before != 0)
        found[name] = {"all": before, "without": after, "change": change}
    return found


def stability(predicted: Array, gold: Array, count: int) -> Stability:
    changes = changes_without_worst(predicted, gold, count)
    metrics = {name: {part: spread(values) for part, values in own.items()} for name, own in changes.items()}
    return {"dropped": min(count, len(gold) // 2), "metrics": metrics}


def ranks(values: Array) -> Array:
    """From 1 along the last axis, with ties sharing their mean. SciPy's takes most of a second to import."""
    if values.ndim > 1:
        return np.stack([ranks(row) for row in values])
    _, levels, ties = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((ties.cumsum() - (ties - 1) / 2)[levels])

"""Scores over seeds, and the paired bootstrap."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypedDict

import numpy as np
from scipy.stats import rankdata

from dlstm.common.correlation import pearson
from dlstm.common.tensors import Array
from dlstm.report.settings import CompareSettings

Metric = Callable[[Array, Array], Array]  # (seeds, pairs) predictions and (pairs,) gold to (seeds,)


class Spread(TypedDict):
    mean: float
    std: float | None  # the sample standard deviation; one seed has none


class Comparison(TypedDict):
    difference: float
    low: float
    high: float
    p: float


class Stability(TypedDict):
    dropped: int
    metrics: dict[str, dict[str, Spread]]


def spread(values: Iterable[float]) -> Spread:
    array = np.array(list(values), float)
    return {"mean": float(array.mean()), "std": float(array.std(ddof=1)) if len(array) > 1 else None}


def means(tree: Mapping[str, Any]) -> dict[str, Any]:
    """Nested dictionaries, with each `Spread` in them replaced by its mean."""
    return {key: value["mean"] if "mean" in value else means(value) for key, value in tree.items()}


def spearman(predicted: Array, gold: Array) -> Array:
    return pearson(rankdata(predicted, axis=-1), rankdata(gold, axis=-1))


def mse(predicted: Array, gold: Array) -> Array:
    return np.asarray(((predicted - gold) ** 2).mean(-1))


def accuracy(predicted: Array, gold: Array) -> Array:
    return np.asarray((predicted == gold).mean(-1))


METRICS: dict[str, Metric] = {"pearson": pearson, "spearman": spearman, "mse": mse}


def relatedness_scores(predicted: Array, gold: Array) -> dict[str, Spread]:
    return {name: spread(metric(predicted, gold)) for name, metric in METRICS.items()}


def without_worst(predicted: Array, gold: Array, count: int) -> tuple[Array, Array]:
    """Predictions and gold, both (seeds, pairs - count), without each seed's largest errors."""
    kept = np.argsort(np.abs(predicted - gold), axis=-1, kind="stable")[:, : len(gold) - count]
    return np.take_along_axis(predicted, kept, -1), gold[kept]


def stability(predicted: Array, gold: Array, count: int) -> Stability:
    """The paper's check: how much Pearson and MSE move without the worst predictions."""
    count = min(count, len(gold) // 2)
    metrics = {}
    for name in ("pearson", "mse"):
        before, after = METRICS[name](predicted, gold), METRICS[name](*without_worst(predicted, gold, count))
        change = np.divide(after - before, np.abs(before), out=np.zeros_like(before), where=before != 0)
        metrics[name] = {"all": spread(before), "without": spread(after), "change": spread(change)}
    return {"dropped": count, "metrics": metrics}


def paired_bootstrap(
    first: Array, second: Array, gold: Array, settings: CompareSettings, metric: Metric = pearson
) -> Comparison:
    """The mean over seeds of `metric` for `first`, less that for `second`.

    Each resample draws test pairs and seeds, the same for both systems, so the interval covers both
    sources of chance. The p-value is two-sided; ties count against significance.
    """
    random = np.random.default_rng(settings.seed)
    observed = float((metric(first, gold) - metric(second, gold)).mean())
    resampled = np.empty(settings.resamples)
    for index in range(settings.resamples):
        pairs = random.integers(len(gold), size=len(gold))
        per_seed = metric(first[:, pairs], gold[pairs]) - metric(second[:, pairs], gold[pairs])
        resampled[index] = random.choice(per_seed, len(per_seed)).mean()
    tail = (1 - settings.confidence) / 2
    low, high = np.quantile(resampled, [tail, 1 - tail])
    extreme = int((np.abs(resampled - observed) >= abs(observed)).sum())
    return {
        "difference": observed,
        "low": float(low),
        "high": float(high),
        "p": (extreme + 1) / (settings.resamples + 1),
    }

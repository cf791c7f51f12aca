"""Intervals that cover both sources of chance: the draw of the test pairs, and the seeds."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypedDict, TypeVar

import numpy as np
from scipy.special import stdtr, stdtrit

from dlstm.metrics.ists import f1_scores
from dlstm.metrics.scores import pearson, spearman
from dlstm.metrics.settings import CompareSettings
from dlstm.support import exact
from dlstm.support.arrays import Array

RESAMPLES_AT_ONCE, RANKS_AT_ONCE = 500, 10_000

Key = TypeVar("Key")


class Comparison(TypedDict):
    difference: float
    low: float
    high: float
    p: float


@dataclass(frozen=True)
class Estimate:
    """A figure with its two kinds of chance. Sums and differences pair up the seeds and the resamples."""

    runs: Array  # (seeds,) on the real test set; one value where no seed plays a part
    resampled: Array  # (resamples,) the mean over seeds on each resampled test set; or a single 0

    @classmethod
    def over(cls, runs: Iterable[float]) -> "Estimate":
        """Of seeds or folds alone."""
        return cls(np.array(list(runs), float), np.zeros(1))

    @classmethod
    def mean(cls, estimates: Iterable["Estimate"]) -> "Estimate":
        first, *rest = estimates
        return sum(rest, first) * (1 / (1 + len(rest)))

    @property
    def has_spread(self) -> bool:
        return len(self.runs) > 1 or len(self.resampled) > 1

    def __add__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.runs + other.runs, self.resampled + other.resampled)

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.runs - other.runs, self.resampled - other.resampled)

    def __mul__(self, factor: float) -> "Estimate":
        return Estimate(self.runs * factor, self.resampled * factor)

    def against(self, confidence: float, value: float = 0, rounding: float = 0) -> Comparison:
        """The mean less `value`, which is known only to ± `rounding`. The p-value is two-sided."""
        return _comparison(float(self.runs.mean()) - value, [self.runs], self.resampled, confidence, rounding)

    def less(self, other: "Estimate", confidence: float, has_same_seeds: bool = True) -> Comparison:
        """The one test of two systems. It pairs their resamples, and their seeds if they have the same."""
        if has_same_seeds and len(self.runs) == len(other.runs):
            return (self - other).against(confidence)
        difference = float(self.runs.mean() - other.runs.mean())
        return _comparison(
            difference, [self.runs, other.runs], self.resampled - other.resampled, confidence, 0
        )


def resampled_means(values: Array, settings: CompareSettings) -> Array:
    """(..., pairs) to (..., resamples)."""
    pairs, parts = values.shape[-1], []
    draws = _resamples(pairs, settings)
    while counts := list(itertools.islice(draws, RESAMPLES_AT_ONCE)):
        parts.append(exact.product(values.reshape(-1, pairs).astype(float), np.stack(counts).T))
    return np.asarray(np.concatenate(parts, axis=1).reshape(*values.shape[:-1], -1) / pairs)


def mean_estimate(values: Array, settings: CompareSettings) -> Estimate:
    """Of (seeds, pairs), such as whether each label is right."""
    return Estimate(values.mean(1), resampled_means(values.mean(0), settings))


def pearson_estimates(
    predictions: Mapping[Key, Array], gold: Array, settings: CompareSettings
) -> dict[Key, Estimate]:
    """Each value of `predictions` is (seeds, pairs)."""
    x = np.concatenate([gold[None], *predictions.values()]).astype(float)
    x -= x.mean(1, keepdims=True)
    mean, square, product = resampled_means(np.stack([x, x * x, x * x[0]]), settings)
    variance = np.maximum(square - mean * mean, 0)
    scale = np.sqrt(variance * variance[0])
    correlations = np.clip((product - mean * mean[0]) / np.where(scale < 1e-20, np.inf, scale), -1, 1)
    parts = np.split(correlations[1:], np.cumsum(list(map(len, predictions.values())))[:-1])
    return {
        name: Estimate(pearson(own, gold), part.mean(0))
        for (name, own), part in zip(predictions.items(), parts, strict=True)
    }


def spearman_estimate(predicted: Array, gold: Array, settings: CompareSettings) -> Estimate:
    """Of (seeds, pairs). Each resample is ranked anew."""
    gold_levels, *seeds = (np.unique(side, return_inverse=True)[1] for side in (gold, *predicted))
    draws, parts = _resamples(len(gold), settings), []
    while drawn := list(itertools.islice(draws, 1 + RANKS_AT_ONCE // len(gold))):
        counts = np.stack(drawn).astype(float)  # (resamples, pairs)
        theirs = _centred_ranks(gold_levels, counts)
        ours = np.stack([_centred_ranks(levels, counts) for levels in seeds])
        scale = np.sqrt((counts * ours**2).sum(-1) * (counts * theirs**2).sum(-1))
        parts.append(((counts * theirs * ours).sum(-1) / np.maximum(scale, 1e-20)).mean(0))
    return Estimate(spearman(predicted, gold), np.concatenate(parts))


def _centred_ranks(levels: Array, counts: Array) -> Array:
    """Each pair's rank in each resample. `levels` numbers the distinct values in rising order."""
    places = levels + (levels.max() + 1) * np.arange(len(counts))[:, None]
    ties = np.bincount(places.ravel(), counts.ravel()).reshape(len(counts), -1)
    return np.asarray((ties.cumsum(1) - (ties + len(levels)) / 2).ravel()[places])


def _resamples(pairs: int, settings: CompareSettings) -> Iterator[Array]:
    """How often each resample has each pair. Every call with the same settings draws the same."""
    random = np.random.default_rng(settings.seed)
    return (
        np.bincount(random.integers(pairs, size=pairs), minlength=pairs) for _ in range(settings.resamples)
    )


def _comparison(
    difference: float, runs: list[Array], resampled: Array, confidence: float, rounding: float
) -> Comparison:
    """The variances add up. Student's t, with Satterthwaite's degrees of freedom, allows for how little a few
    seeds say of their spread; resampling three seeds would understate it."""
    of_seeds = [(float(seeds.var(ddof=1)) / len(seeds), len(seeds) - 1) for seeds in runs if len(seeds) > 1]
    variance = sum(part for part, _ in of_seeds) + float(resampled.var())
    doubt = sum((part / variance) ** 2 / freedom for part, freedom in of_seeds if part)
    freedom, error = 1 / doubt if doubt else math.inf, math.sqrt(variance)
    margin = float(stdtrit(freedom, (1 + confidence) / 2)) * error + rounding
    distance = max(abs(difference) - rounding, 0)
    p = 2 * float(stdtr(freedom, -distance / error)) if error else float(not distance)
    return {"difference": difference, "low": difference - margin, "high": difference + margin, "p": p}


def correlation_estimates(predicted: Array, gold: Array, settings: CompareSettings) -> dict[str, Estimate]:
    """Pearson and Spearman of (seeds, pairs)."""
    return {
        "pearson": pearson_estimates({0: predicted}, gold, settings)[0],
        "spearman": spearman_estimate(predicted, gold, settings),
    }


def holm(p_values: Mapping[Key, float]) -> dict[Key, float]:
    """Holm's step-down correction: the chance that any true null hypothesis is rejected stays within the level."""
    corrected, highest = {}, 0.0
    for rank, name in enumerate(sorted(p_values, key=p_values.__getitem__)):
        corrected[name] = highest = min(max(highest, (len(p_values) - rank) * p_values[name]), 1.0)
    return corrected


def judged(change: Comparison, confidence: float, p_holm: float | None = None) -> dict[str, Any]:
    """Of a figure that should be high. One that stands alone needs no correction."""
    p_holm = change["p"] if p_holm is None else p_holm
    side = "better" if change["difference"] > 0 else "worse"
    return {**change, "p_holm": p_holm, "verdict": side if p_holm < 1 - confidence else "within noise"}


def judged_together(changes: Mapping[Key, Comparison], confidence: float) -> dict[Key, dict[str, Any]]:
    corrected = holm({name: change["p"] for name, change in changes.items()})
    return {name: judged(change, confidence, corrected[name]) for name, change in changes.items()}


def f1_estimates(tallies: Array, settings: CompareSettings) -> dict[str, Estimate]:
    """The four metrics of interpretable STS, from (seeds, pairs, kinds of tally)."""
    by_kind = tallies.transpose(2, 0, 1)
    runs, resampled = f1_scores(by_kind.sum(-1)), f1_scores(resampled_means(by_kind, settings))
    return {metric: Estimate(runs[metric], resampled[metric].mean(0)) for metric in runs}


def with_interval(
    name: str, estimate: Estimate, settings: CompareSettings, lowest: float = -1
) -> dict[str, float]:
    """A figure of at most 1 under its name, with `_low` and `_high`."""
    found = estimate.against(settings.confidence)
    return {
        name: found["difference"],
        f"{name}_low": max(found["low"], lowest),
        f"{name}_high": min(found["high"], 1),
    }

"""Logistic regression over hashed word features: what trees cannot learn from thousands of rare words."""

import itertools
import zlib
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from dlstm.support import exact
from dlstm.support.arrays import Array, load_tensors, save_tensors

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

ABSENT_CLASS_BIAS = -20.0

MAX_STEPS, MEMORY = 300, 10
TOLERANCE = 1e-3  # for the largest element of the mean loss's gradient
SUFFICIENT_DECREASE, SHORTEST_STEP = 1e-4, 1e-10


def _hashes(rows: Sequence[Sequence[str]]) -> tuple[Array, Array]:
    """Each feature's hash, and its row. Not words, so that a stored model quotes no corpus."""
    hashes = [zlib.crc32(feature.encode(errors="replace")) for row in rows for feature in row]
    return np.array(hashes, np.uint32), np.repeat(np.arange(len(rows)), list(map(len, rows)))


def _features(rows: Sequence[Sequence[str]]) -> tuple["csr_matrix", Array]:
    """How often each row has each hash, and the sorted hashes."""
    from scipy.sparse import csr_matrix  # slow to import, and only fitting needs it

    hashes, owners = _hashes(rows)
    keys, columns = np.unique(hashes, return_inverse=True)
    return csr_matrix((np.ones(len(hashes)), (owners, columns)), shape=(len(rows), len(keys))), keys


@dataclass(frozen=True)
class Lexicon:
    keys: Array  # sorted hashes
    weights: Array  # (keys, classes)
    bias: Array  # (classes,)

    @classmethod
    def cross_fit(
        cls,
        rows: Sequence[Sequence[str]],
        targets: Array,
        classes: int,
        c: float,
        folds: Array,
        min_count: int = 1,
    ) -> tuple["Lexicon", Array]:
        """The model of all rows, and each row's probabilities from a model that has not seen its fold.

        A later learner that is fed those meets the same uncertainty in training as in use.
        """
        (features, keys), held_out = _features(rows), np.zeros((len(rows), classes))

        def fit(features: "csr_matrix", targets: Array) -> Lexicon:
            kept = np.asarray(features.sum(0)).ravel() >= min_count
            weights = np.zeros((kept.sum(), classes), np.float32)
            bias = np.full(classes, ABSENT_CLASS_BIAS, np.float32)
            present, ranks = np.unique(targets, return_inverse=True)
            bias[present] = 0
            if len(present) > 1:
                weights[:, present], bias[present] = fit_logistic(features[:, kept], ranks, len(present), c)
            return cls(keys[kept], weights, bias)

        for fold in np.unique(folds):
            inside = folds == fold
            held_out[inside] = fit(features[~inside], targets[~inside]).predict(
                list(itertools.compress(rows, inside))
            )
        return fit(features, targets), held_out

    def predict(self, rows: Sequence[Sequence[str]]) -> Array:
        hashes, owners = _hashes(rows)
        places = np.searchsorted(self.keys, hashes)
        # Each known feature's cell in (rows, keys). Sorted, so that a row is summed in one order.
        cells = (owners * len(self.keys) + places)[np.append(self.keys, -1)[places] == hashes]
        cells, counts = np.unique(cells, return_counts=True)
        owners, places = np.divmod(cells, len(self.keys))
        sums = [np.bincount(owners, counts * column, len(rows)) for column in self.weights[places].T]
        return exact.softmax(np.column_stack(sums) + self.bias)

    def save(self, path: Path) -> None:
        save_tensors(path, vars(self))

    @classmethod
    def load(cls, path: Path) -> "Lexicon":
        return cls(**load_tensors(path)[0])


def fit_logistic(features: "csr_matrix", targets: Array, classes: int, c: float) -> tuple[Array, Array]:
    """Weights (features, classes) and biases, for scikit-learn's objective: of two classes, the first has none."""
    (rows, columns), free = features.shape, classes if classes > 2 else 1
    transposed, right = features.T.tocsr(), (targets, np.arange(rows))

    def unpacked(point: Array) -> Array:
        """(classes, features + 1), the bias last."""
        return np.pad(point.reshape(free, -1), [(classes - free, 0), (0, 0)])

    def objective(point: Array) -> tuple[float, Array]:
        weights, bias = np.split(unpacked(point), [columns], axis=1)
        # (classes, rows), for fast sums over classes
        logits = np.ascontiguousarray((features @ weights.T).T) + bias
        logits -= logits.max(0)
        errors = exact.exp(logits)
        totals = errors.sum(0)
        loss = (exact.log(totals) - logits[right]).sum() + (weights * weights).sum() / (2 * c)
        errors /= totals
        errors[right] -= 1
        slopes = (transposed @ errors[-free:].T).T + weights[-free:] / c
        return loss / rows, np.column_stack([slopes, errors[-free:].sum(1)]).ravel() / rows

    found = unpacked(_minimise(objective, np.zeros(free * (columns + 1))))
    return found[:, :-1].T, found[:, -1]


def _minimise(objective: Callable[[Array], tuple[float, Array]], point: Array) -> Array:
    # Each step's move, its change of gradient, and their product.
    history: deque[tuple[Array, Array, float]] = deque(maxlen=MEMORY)
    value, gradient = objective(point)
    for _ in range(MAX_STEPS):
        if np.abs(gradient).max() < TOLERANCE:
            break
        direction, step = -_times_inverse_curvature(gradient, history), 1.0
        slope = (gradient * direction).sum()
        while (trial := objective(point + step * direction))[0] > value + SUFFICIENT_DECREASE * step * slope:
            if (step := step / 2) < SHORTEST_STEP:
                return point
        move, change = step * direction, trial[1] - gradient
        if (curvature := (move * change).sum()) > 0:
            history.append((move, change, curvature))
        point, (value, gradient) = point + move, trial
    return point


def _times_inverse_curvature(gradient: Array, history: deque[tuple[Array, Array, float]]) -> Array:
    """The two-loop recursion."""
    if not history:
        return np.asarray(gradient / exact.norm(gradient))
    result, shares = gradient.copy(), []
    for move, change, curvature in reversed(history):
        shares.append((move * result).sum() / curvature)
        result -= shares[-1] * change
    _, change, curvature = history[-1]
    result *= curvature / (change * change).sum()
    for (move, change, curvature), share in zip(history, reversed(shares), strict=True):
        result += (share - (change * result).sum() / curvature) * move
    return result

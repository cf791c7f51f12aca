"""Logistic regression by L-BFGS. scikit-learn's goes through BLAS, and so differs from processor to processor."""

from collections import deque
from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_matrix

from dlstm.support import exact
from dlstm.support.arrays import Array

MAX_STEPS, MEMORY = 300, 10
TOLERANCE = 1e-3  # for the largest element of the mean loss's gradient
SUFFICIENT_DECREASE, SHORTEST_STEP = 1e-4, 1e-10


def fit_logistic(features: csr_matrix, targets: Array, classes: int, c: float) -> tuple[Array, Array]:
    """Weights (features, classes) and biases, for scikit-learn's objective: of two classes, the first has none."""
    (rows, columns), free = features.shape, classes if classes > 2 else 1
    transposed, right = features.T.tocsr(), (targets, np.arange(rows))

    def unpacked(point: Array) -> Array:
        """(classes, features + 1), the bias last."""
        return np.pad(point.reshape(free, -1), [(classes - free, 0), (0, 0)])

    def objective(point: Array) -> tuple[float, Array]:
        weights, bias = np.split(unpacked(point), [columns], axis=1)
        logits = (
            np.ascontiguousarray((features @ weights.T).T) + bias
        )  # (classes, rows), for fast sums over classes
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
    history: deque[tuple[Array, Array, float]] = deque(
        maxlen=MEMORY
    )  # move, change of gradient, their product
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

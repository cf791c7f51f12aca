"""Torch's optimisers, each as one pass over a flat array of weights."""

import math

import numpy as np

from dlstm.learning.compiled.jit import compiled
from dlstm.learning.compiled.matrices import aligned
from dlstm.support.arrays import Array

F = np.float32  # a bare literal would make Numba compute in float64
FIRST_DECAY, SECOND_DECAY = 0.9, 0.999  # Adam's betas
PARTIAL_SUMS = 128  # of a norm; fixed, and not the processor's width


class Adadelta:
    def __init__(self, size: int, rho: float, epsilon: float) -> None:
        self._state = aligned(size), aligned(size), F(rho), F(epsilon)

    def step(self, weights: Array, gradient: Array, rate: float, scale: float = 1) -> None:
        """With `gradient` times `scale`."""
        _adadelta(weights, gradient, F(rate), F(scale), *self._state)


class Adam:
    def __init__(self, size: int, epsilon: float) -> None:
        self._state = aligned(size), aligned(size), F(epsilon)
        self._first = self._second = 1.0  # the betas' powers; `**` would go through the system's library

    def step(self, weights: Array, gradient: Array, rate: float, scale: float = 1) -> None:
        self._first, self._second = self._first * FIRST_DECAY, self._second * SECOND_DECAY
        size, correction = F(rate / (1 - self._first)), F(1 / math.sqrt(1 - self._second))
        _adam(weights, gradient, size, correction, F(scale), *self._state)


class Adagrad:
    def __init__(self, size: int, regularization: float) -> None:
        self._state = aligned(size), F(regularization)

    def step(self, weights: Array, gradient: Array, rate: float) -> None:
        _adagrad(weights, gradient, F(rate), *self._state)


def length(values: Array) -> float:
    sums = np.zeros(PARTIAL_SUMS, F)
    _add_squares(values, sums)
    return math.sqrt(sums.sum())


@compiled
def _add_squares(values: Array, sums: Array) -> None:
    for start in range(0, len(values), PARTIAL_SUMS):
        part = values[start : start + PARTIAL_SUMS]
        for index in range(len(part)):
            sums[index] += part[index] * part[index]


@compiled
def _adadelta(
    weights: Array,
    gradient: Array,
    rate: F,
    scale: F,
    squares: Array,
    step_squares: Array,
    rho: F,
    epsilon: F,
) -> None:
    for index in range(len(weights)):
        slope = gradient[index] * scale
        square = rho * squares[index] + (F(1) - rho) * slope * slope
        step = np.sqrt((step_squares[index] + epsilon) / (square + epsilon)) * slope
        squares[index], step_squares[index] = square, rho * step_squares[index] + (F(1) - rho) * step * step
        weights[index] -= rate * step


@compiled
def _adam(
    weights: Array,
    gradient: Array,
    size: F,
    correction: F,
    scale: F,
    means: Array,
    squares: Array,
    epsilon: F,
) -> None:
    for index in range(len(weights)):
        slope = gradient[index] * scale
        mean = F(FIRST_DECAY) * means[index] + F(1 - FIRST_DECAY) * slope
        square = F(SECOND_DECAY) * squares[index] + F(1 - SECOND_DECAY) * slope * slope
        means[index], squares[index] = mean, square
        weights[index] -= size * mean / (np.sqrt(square) * correction + epsilon)


@compiled
def _adagrad(weights: Array, gradient: Array, rate: F, squares: Array, regularization: F) -> None:
    for index in range(len(weights)):
        slope = gradient[index] + regularization * weights[index]
        squares[index] = square = squares[index] + slope * slope
        weights[index] -= rate * slope / (np.sqrt(square) + F(1e-10))

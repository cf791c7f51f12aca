"""Training on the CPU: the fused kernel, and torch's optimisers as one pass over the weights."""

from collections.abc import Sequence

import numpy as np
from numba import njit

from dlstm.common.tensors import Array
from dlstm.relatedness.dataset import Dataset
from dlstm.relatedness.kernel import COMPILE, F, batch_gradient
from dlstm.relatedness.schedule import Schedule
from dlstm.relatedness.settings import TrainingSettings

ADAM_BETAS = (0.9, 0.999)


@njit(**COMPILE)
def _adadelta(
    weights: Array,
    gradient: Array,
    squares: Array,
    step_squares: Array,
    scale: F,
    rate: F,
    rho: F,
    epsilon: F,
) -> None:
    for index in range(len(weights)):
        slope = gradient[index] * scale
        squares[index] = rho * squares[index] + (F(1) - rho) * slope * slope
        step = np.sqrt((step_squares[index] + epsilon) / (squares[index] + epsilon)) * slope
        step_squares[index] = rho * step_squares[index] + (F(1) - rho) * step * step
        weights[index] -= rate * step


@njit(**COMPILE)
def _adam(
    weights: Array, gradient: Array, means: Array, squares: Array, scale: F, rate: F, steps: int, epsilon: F
) -> None:
    first, second = ADAM_BETAS
    step_size, correction = F(rate / (1 - first**steps)), F(1 / np.sqrt(1 - second**steps))
    for index in range(len(weights)):
        slope = gradient[index] * scale
        means[index] = F(first) * means[index] + F(1 - first) * slope
        squares[index] = F(second) * squares[index] + F(1 - second) * slope * slope
        weights[index] -= step_size * means[index] / (np.sqrt(squares[index]) * correction + epsilon)


class KernelTrainer:
    def __init__(self, weights: Array, alpha: float, data: Dataset, settings: TrainingSettings) -> None:
        self.weights = weights.copy()
        self._data, self._settings = data, settings
        self._pooling = data.sentences.pooling(alpha)
        self._moments = np.zeros((len(weights), 2, weights[0].size), F)
        self._steps = [0] * len(weights)

    def run_epoch(self, schedules: Sequence[Schedule]) -> Array:
        return np.array([self._run_one(model, schedule) for model, schedule in enumerate(schedules)])

    def _run_one(self, model: int, schedule: Schedule) -> float:
        weights, size = self.weights[model], self._settings.batch_size
        pairs, targets = self._data.pairs[schedule.order], self._data.targets[schedule.order]
        gradient, total = np.empty_like(weights), 0.0
        for number, shift in enumerate(schedule.shifts):
            batch = slice(number * size, (number + 1) * size)
            loss = batch_gradient(
                weights,
                self._data.sentences,
                self._pooling,
                pairs[batch],
                targets[batch],
                schedule.noise,
                shift,
                gradient,
            )
            total += loss * len(targets[batch])
            self._step(model, gradient.ravel())
        return total / len(pairs)

    def _step(self, model: int, gradient: Array) -> None:
        settings, weights = self._settings, self.weights[model]
        scale = F(min(settings.clip_norm / (float(gradient @ gradient) ** 0.5 + 1e-6), 1))
        if settings.weight_decay:
            weights[:-1] *= F(1 - settings.learning_rate * settings.weight_decay)  # not the biases
        self._steps[model] += 1
        state = (weights.ravel(), gradient, self._moments[model, 0], self._moments[model, 1])
        if settings.optimizer == "adam":
            _adam(*state, scale, F(settings.learning_rate), self._steps[model], F(settings.epsilon))
        else:
            _adadelta(*state, scale, F(settings.learning_rate), F(settings.rho), F(settings.epsilon))

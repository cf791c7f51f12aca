"""The D-LSTM on the CPU: fast, and the same bits on every processor. `network.py` is the reference."""

import numpy as np

from dlstm.learning.compiled.jit import compiled
from dlstm.learning.compiled.lanes import WIDTH, load, store
from dlstm.learning.compiled.matrices import aligned
from dlstm.learning.compiled.optimizers import Adadelta, Adam, length
from dlstm.learning.compiled.recurrent import LSTM_CELL, Layer, Recurrence
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.dataset import Dataset, Schedule, Sentences
from dlstm.siamese.settings import TrainingSettings
from dlstm.support import exact
from dlstm.support.arrays import Array

_exp = compiled(exact.exp)


class Kernel:
    """One model's passes over batches of these sentences."""

    def __init__(self, weights: Array, sentences: Sentences, alpha: float) -> None:
        self._recurrence = Recurrence(LSTM_CELL, _as_layer(weights))
        self._sentences, self._lengths, self._pooling = (
            sentences,
            np.diff(sentences.starts),
            sentences.pooling(alpha),
        )

    def encode(self, chosen: Array, noise: Array | None = None, shift: int = 0) -> Array:
        vectors, words, _, starts, *_ = self._sentences
        begins, lengths = starts[chosen], self._lengths[chosen]
        states, paths = self._recurrence.forward(vectors, words, begins, lengths, noise, shift)
        self._places = (self._pooling, begins, lengths, paths)
        encoded = np.zeros((len(chosen), states.shape[1]), np.float32)
        _pool(*self._places, states, encoded, False)
        return encoded

    def loss(self, pairs: Array, targets: Array, noise: Array, shift: int, gradient: Array) -> float:
        """The batch's mean squared error. Its gradient is written to `gradient`."""
        encoded = self.encode(pairs.ravel(), noise, shift)
        loss = _squared_error(encoded, targets)
        _pool(*self._places, self._recurrence.zero_state_gradients(), encoded, True)
        self._recurrence.backward(_as_layer(gradient))
        return float(loss)


class KernelTrainer:
    def __init__(self, start: Checkpoint, data: Dataset, settings: TrainingSettings) -> None:
        self.weights, self._gradient = (aligned(*start.weights[0].shape) for _ in range(2))
        self.weights[:] = start.weights[0]
        self._data, self._settings = data, settings
        self._kernel, size = Kernel(self.weights, data.sentences, start.alpha), self.weights.size
        is_adam = settings.optimizer == "adam"
        self._optimizer = (
            Adam(size, settings.epsilon) if is_adam else Adadelta(size, settings.rho, settings.epsilon)
        )

    def run_epoch(self, schedule: Schedule) -> float:
        data, settings, total = self._data, self._settings, 0.0
        weights, gradient = self.weights.ravel(), self._gradient.ravel()
        for batch, shift in schedule.batches(settings.batch_size):
            loss = self._kernel.loss(
                data.pairs[batch], data.targets[batch], schedule.noise, shift, self._gradient
            )
            total += loss * len(batch)
            if settings.weight_decay:
                self.weights[:-1] *= np.float32(
                    1 - settings.learning_rate * settings.weight_decay
                )  # not the biases
            scale = min(settings.clip_norm / (length(gradient) + 1e-6), 1)
            self._optimizer.step(weights, gradient, settings.learning_rate, scale)
        return total / len(schedule.order)


def encode(weights: Array, sentences: Sentences, alpha: float, batch_size: int = 256) -> Array:
    """The (sentences, hidden) vectors v of equation 8."""
    kernel, indices = Kernel(weights, sentences, alpha), np.arange(len(sentences.starts) - 1)
    batches = np.split(indices, range(batch_size, len(indices), batch_size))
    return np.concatenate([kernel.encode(batch) for batch in batches])


def _as_layer(matrix: Array) -> Layer:
    inputs = len(matrix) - matrix.shape[1] // 4 - 1
    return Layer(matrix[:inputs], matrix[inputs:-1], matrix[-1:])


@compiled
def _pool(
    pooling: Array, begins: Array, lengths: Array, paths: Array, states: Array, encoded: Array, backward: bool
) -> None:
    """Add weighted states to their sentences' vectors or, `backward`, the vectors' gradients to the states'."""
    hidden = encoded.shape[1]
    for row in range(len(begins)):
        for step in range(lengths[row]):
            weight, node = pooling[begins[row] + step], paths[row, step]
            for at in range(0, hidden if weight else 0, WIDTH):
                state, vector = load(states, node, at, hidden - at), load(encoded, row, at, hidden - at)
                if backward:
                    store(states, node, at, hidden - at, state + weight * vector)
                else:
                    store(encoded, row, at, hidden - at, vector + weight * state)


@compiled
def _squared_error(encoded: Array, targets: Array) -> float:
    """Of exp(-L1) between rows 2i and 2i + 1. `encoded` is replaced by its gradient."""
    loss = 0.0
    for pair in range(len(targets)):
        first, second, distance = 2 * pair, 2 * pair + 1, 0.0
        for unit in range(encoded.shape[1]):
            distance += abs(encoded[first, unit] - encoded[second, unit])
        similarity = _exp(-distance)
        error = similarity - targets[pair]
        loss += error * error / len(targets)
        d_distance = -2 * error * similarity / len(targets)
        for unit in range(encoded.shape[1]):
            difference = encoded[first, unit] - encoded[second, unit]
            slope = d_distance * (int(difference > 0) - int(difference < 0))
            encoded[first, unit], encoded[second, unit] = slope, -slope
    return loss

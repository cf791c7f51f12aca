"""The joint model on the CPU: fast, and the same bits on every processor. `torch_backend` is the reference."""

import numpy as np

from dlstm.alignment.joint.data import HEADS, SCORE_OFFSET, Cell, Segments, Weights, stacked
from dlstm.alignment.settings import JointSettings
from dlstm.learning.compiled.jit import compiled
from dlstm.learning.compiled.matrices import multiply, packed, product, transpose
from dlstm.learning.compiled.optimizers import Adagrad
from dlstm.learning.compiled.recurrent import (
    LSTM_CELL,
    SIGMOID_CELL,
    TANH_CELL,
    Layer,
    Recurrence,
    logistic,
)
from dlstm.support.arrays import Array


class KernelBackend:
    def __init__(self, cell: Cell, weights: Weights, settings: JointSettings) -> None:
        plain = SIGMOID_CELL if settings.rnn_activation == "sigmoid" else TANH_CELL
        kind = LSTM_CELL if cell == "lstm" else plain
        self._models = [
            _Model(kind, {name: own[index] for name, own in weights.items()}, settings)
            for index in range(len(weights["input.bias"]))
        ]
        self._batch_size = settings.batch_size

    @property
    def weights(self) -> Weights:
        return stacked([model.weights for model in self._models])

    def run_epoch(self, data: Segments, order: Array) -> float:
        total = 0.0
        for model, links in zip(self._models, order, strict=True):
            for start in range(0, len(links), self._batch_size):
                total += model.learn(data, links[start : start + self._batch_size])
        return total / order.size

    def outputs(self, data: Segments, links: Array) -> tuple[Array, Array]:
        outputs = np.stack([model.forward(data, links) for model in self._models])
        return outputs[..., 0] + SCORE_OFFSET, outputs[..., 1:]


class _Model:
    """The two heads are computed as one, whose output layer is 0 wherever it would mix them.

    In both of its layers the last row is the bias, which a column of ones multiplies.
    """

    def __init__(self, cell: int, weights: Weights, settings: JointSettings) -> None:
        features, hidden = 2 * settings.memory_size, len(HEADS) * settings.hidden_size
        layers = {name: own for name, own in weights.items() if name.partition(".")[0] not in HEADS}
        layers |= {
            "hidden": np.zeros((features + 1, hidden)),
            "output": np.zeros((hidden + 1, sum(HEADS.values()))),
        }
        (self._flat, self._layers), (self._flat_gradient, self._gradient) = packed(layers), packed(layers)
        self.weights, self._unmixed = _by_name(self._layers), np.zeros_like(self._layers["output"])
        for name, view in self.weights.items():
            view[:] = weights[name]
        for view in _outputs_by_name(self._unmixed).values():
            view[:] = 1
        self._settings, self._optimizer = settings, Adagrad(len(self._flat), settings.regularization)
        self._transposed = np.empty((hidden, features + 1), np.float32)
        self._bias = np.empty_like(weights["input.bias"])  # the sum of the two that torch's layers have
        self._recurrence = Recurrence(
            cell, Layer(self._layers["input.weight"], self._layers["recurrent.weight"], self._bias)
        )

    def forward(self, data: Segments, links: Array) -> Array:
        """(links, 6): the score less its offset, then the labels' margins."""
        layers, lengths = self._layers, data.lengths[links].ravel().astype(np.int32)
        words = data.words[links].astype(np.int32)
        begins = np.arange(0, words.size, words.shape[-1], dtype=np.int32)
        np.add(layers["input.bias"], layers["recurrent.bias"], out=self._bias)
        self._states, paths = self._recurrence.forward(data.table, words.ravel(), begins, lengths)
        self._ends = paths[np.arange(len(lengths)), lengths - 1]
        self._features, self._hidden = (
            np.ones((len(links), len(layers[name])), np.float32) for name in ("hidden", "output")
        )
        _distance_and_angle(self._states, self._ends, self._features)
        multiply(self._features, layers["hidden"], self._hidden[:, :-1])
        logistic(self._hidden[:, :-1])
        return product(self._hidden, layers["output"])

    def learn(self, data: Segments, links: Array) -> float:
        """One step. Returns the sum of the links' losses."""
        layers, gradient, settings = self._layers, self._gradient, self._settings
        d_outputs = self.forward(data, links)
        loss = _loss(d_outputs, data.scores[links] - SCORE_OFFSET, data.labels[links], settings.score_weight)
        multiply(self._hidden.T, d_outputs, gradient["output"])
        gradient["output"] *= self._unmixed
        d_hidden = (product(d_outputs, layers["output"].T) * self._hidden * (1 - self._hidden))[:, :-1]
        multiply(self._features.T, d_hidden, gradient["hidden"])
        transpose(layers["hidden"], self._transposed)
        d_features = product(d_hidden, self._transposed)
        _to_states(self._states, self._ends, d_features, self._recurrence.zero_state_gradients())
        self._recurrence.backward(
            Layer(gradient["input.weight"], gradient["recurrent.weight"], gradient["input.bias"])
        )
        gradient["recurrent.bias"][:] = gradient["input.bias"]
        self._optimizer.step(self._flat, self._flat_gradient, settings.learning_rate)
        return float(loss)


def _by_name(layers: Weights) -> Weights:
    """Views, under the names of the torch module."""
    views = {name: own for name, own in layers.items() if "." in name}
    for head, own in zip(HEADS, np.split(layers["hidden"], len(HEADS), axis=1), strict=True):
        views |= {f"{head}.0.weight": own[:-1], f"{head}.0.bias": own[-1:]}
    return views | _outputs_by_name(layers["output"])


def _outputs_by_name(layer: Array) -> Weights:
    regressor, classifier = np.split(layer[:-1], 2)
    return {
        "regressor.2.weight": regressor[:, :1],
        "regressor.2.bias": layer[-1:, :1],
        "classifier.2.weight": classifier[:, 1:],
        "classifier.2.bias": layer[-1:, 1:],
    }


@compiled
def _distance_and_angle(states: Array, ends: Array, features: Array) -> None:
    memory = states.shape[1]
    for link in range(len(features)):
        first, second = states[ends[2 * link]], states[ends[2 * link + 1]]
        distance, angle = features[link], features[link, memory:]
        for unit in range(memory):
            distance[unit], angle[unit] = abs(first[unit] - second[unit]), first[unit] * second[unit]


@compiled
def _to_states(states: Array, ends: Array, d_features: Array, d_states: Array) -> None:
    """The reverse of `_distance_and_angle`."""
    memory = states.shape[1]
    for side in range(len(ends)):
        own, other, d_state = states[ends[side]], states[ends[side ^ 1]], d_states[ends[side]]
        d_distance, d_angle = d_features[side // 2], d_features[side // 2, memory:]
        for unit in range(memory):
            sign = np.float32(own[unit] > other[unit]) - np.float32(own[unit] < other[unit])
            d_state[unit] += d_distance[unit] * sign + d_angle[unit] * other[unit]


@compiled
def _loss(outputs: Array, scores: Array, labels: Array, score_weight: float) -> float:
    """The sum of the squared errors and the margin losses. `outputs` is replaced by the gradient of their mean."""
    total, links, classes = 0.0, len(outputs), outputs.shape[1] - 1
    for link in range(links):
        error, margins = outputs[link, 0] - scores[link], outputs[link, 1:]
        total += score_weight * error * error
        outputs[link, 0] = 2 * score_weight * error / links
        right, violations = margins[labels[link]], 0
        for label in range(classes):
            hinge = 0 if label == labels[link] else max(1 - right + margins[label], 0)
            total, violations = total + hinge / classes, violations + (hinge > 0)
            margins[label] = (hinge > 0) / (classes * links)
        margins[labels[link]] = -violations / (classes * links)
    return total

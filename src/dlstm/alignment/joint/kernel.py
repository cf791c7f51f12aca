"""The joint model on the CPU: fast, and the same bits on every processor. `network.py` is the reference."""

import numpy as np

from dlstm.alignment.joint.data import LABELS, Segments
from dlstm.alignment.joint.weights import HEADS, SCORE_OFFSET, Cell, Weights, stacked
from dlstm.learning.compiled.matrices import multiply, packed, product
from dlstm.learning.compiled.optimizers import Adagrad
from dlstm.learning.compiled.recurrent import (
    LSTM_CELL,
    SIGMOID_CELL,
    TANH_CELL,
    Layer,
    Recurrence,
    Tree,
    add_rows,
    logistic,
)
from dlstm.support.arrays import Array
from dlstm.support.params import JointSettings


class KernelBackend:
    def __init__(self, cell: Cell, weights: Weights, settings: JointSettings) -> None:
        kind = (
            LSTM_CELL
            if cell == "lstm"
            else SIGMOID_CELL
            if settings.rnn_activation == "sigmoid"
            else TANH_CELL
        )
        recurrence, count = Recurrence(kind), len(weights["input.bias"])
        self._models = [
            _Model({name: own[index] for name, own in weights.items()}, recurrence, settings)
            for index in range(count)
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
        scores, margins = zip(*(model.forward(data, links) for model in self._models), strict=True)
        return np.stack(scores), np.stack(margins)


class _Model:
    def __init__(self, weights: Weights, recurrence: Recurrence, settings: JointSettings) -> None:
        (self._flat, self.weights), (self._flat_gradient, self._gradient) = packed(weights), packed(weights)
        self._recurrence, self._settings = recurrence, settings
        self._optimizer = Adagrad(len(self._flat), settings.regularization)

    def forward(self, data: Segments, links: Array) -> tuple[Array, Array]:
        """Scores (links,) and label margins (links, 5)."""
        weights, lengths = self.weights, data.lengths[links].ravel().astype(np.int32)
        words = data.words[links].astype(np.int32)
        begins = np.arange(0, words.size, words.shape[-1], dtype=np.int32)
        tree = Tree.of(words.ravel(), begins, lengths, len(data.table))
        bias = weights["input.bias"] + weights["recurrent.bias"]
        self._pass = (
            Layer(weights["input.weight"], weights["recurrent.weight"], bias),
            data.table[tree.words],
            tree,
        )
        self._ends = tree.paths[np.arange(len(lengths)), lengths - 1]
        encoded = self._recurrence.forward(*self._pass)[self._ends]
        first, second = self._sides = encoded[0::2], encoded[1::2]
        self._features = np.concatenate([np.abs(first - second), first * second], 1)  # distance and angle
        self._hidden, outputs = {}, []
        for head in HEADS:
            self._hidden[head] = hidden = (
                product(self._features, weights[f"{head}.0.weight"]) + weights[f"{head}.0.bias"]
            )
            logistic(hidden)
            outputs.append(product(hidden, weights[f"{head}.2.weight"]) + weights[f"{head}.2.bias"])
        return outputs[0][:, 0] + SCORE_OFFSET, outputs[1]

    def learn(self, data: Segments, links: Array) -> float:
        """One step. Returns the sum of the links' losses."""
        (scores, margins), settings = self.forward(data, links), self._settings
        errors, right = scores - data.scores[links], (np.arange(len(links)), data.labels[links])
        hinges = np.maximum(1 - margins[right][:, None] + margins, 0)
        hinges[right] = 0
        d_margins = np.sign(hinges)
        d_margins[right] = -d_margins.sum(1)
        d_scores = errors[:, None] * (2 * settings.score_weight / len(links))
        self._backward(d_scores, d_margins / (len(LABELS) * len(links)))
        self._optimizer.step(self._flat, self._flat_gradient, settings.learning_rate)
        return float(settings.score_weight * (errors * errors).sum() + hinges.sum() / len(LABELS))

    def _backward(self, *d_outputs: Array) -> None:
        weights, gradient, d_features = self.weights, self._gradient, np.zeros_like(self._features)
        for head, d_output in zip(HEADS, d_outputs, strict=True):
            hidden = self._hidden[head]
            d_hidden = product(d_output, weights[f"{head}.2.weight"].T) * hidden * (1 - hidden)
            for layer, inputs, d_layer in (
                (f"{head}.2", hidden, d_output),
                (f"{head}.0", self._features, d_hidden),
            ):
                multiply(inputs.T, d_layer, gradient[f"{layer}.weight"])
                gradient[f"{layer}.bias"][:] = d_layer.sum(0)
            d_features += product(weights[f"{head}.0.weight"], d_hidden.T).T
        (first, second), (d_distance, d_angle) = self._sides, np.split(d_features, 2, 1)
        d_difference = d_distance * np.sign(first - second)
        d_sides = np.concatenate([d_angle * second + d_difference, d_angle * first - d_difference], 1)
        d_states = self._recurrence.zero_state_gradients()
        add_rows(d_sides.reshape(len(self._ends), -1), 0, len(self._ends), d_states, self._ends)
        slopes = Layer(gradient["input.weight"], gradient["recurrent.weight"], gradient["input.bias"])
        self._recurrence.backward(*self._pass, d_states, slopes)
        gradient["recurrent.bias"][:] = slopes.bias

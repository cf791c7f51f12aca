"""The D-LSTM's forward and backward pass, fused for the CPU. `network.py` is the reference.

The arithmetic is torch's, with repeated work removed:
- The vectors are frozen, so each distinct word of a batch is projected once.
- Sentences with the same beginning have the same states there, so a batch is a prefix tree whose
  nodes are computed once. Gradients are linear, and add up in a shared node.
- The nodes of one depth are contiguous: each time step is one BLAS call, without padding.
- Sigmoid and tanh are one rational function, applied to flat float32 memory, so the loops vectorise.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from dlstm.relatedness.dataset import Dataset, Schedule, Sentences
from dlstm.support.arrays import Array
from dlstm.support.params import TrainingSettings

F = np.float32  # a bare literal would make Numba compute in float64
# No "nnan" or "ninf" among the fast-math flags: a diverging run must still show its NaN.
COMPILE: dict[str, Any] = {"cache": True, "error_model": "numpy", "fastmath": {"contract"}}


class Tree(NamedTuple):
    """A batch as a prefix tree. Node 0 is the empty prefix; a node's parent comes before it."""

    depth_starts: Array  # nodes of depth d are depth_starts[d] : depth_starts[d + 1]
    parents: Array  # (nodes,)
    slots: Array  # (nodes,) each node's word, as an index into `words`
    words: Array  # the batch's distinct words
    paths: Array  # (sentences, time) the node of each token


class Activations(NamedTuple):
    inputs: Array  # (distinct words, input)
    previous: Array  # (nodes, hidden + 1) the parent's state, then a 1 that multiplies the bias
    gates: Array  # (nodes, 4 · hidden)
    memory: Array  # (nodes, hidden) c_t
    squashed: Array  # (nodes, hidden) tanh(c_t)
    states: Array  # (nodes, hidden) h_t


@njit(inline="always", **COMPILE)
def _tanh(x: np.float32) -> np.float32:
    """Lambert's continued fraction to the 10th level, clamped where it reaches 1: error below 1e-6."""
    x = F(7.4) if x > F(7.4) else x
    x = F(-7.4) if x < F(-7.4) else x
    s = x * x
    numerator = F(1) + s * (
        F(1 / 7) + s * (F(4 / 855) + s * (F(1 / 20349) + s * (F(1 / 6409935) + s * F(1 / 13749310575))))
    )
    denominator = F(1) + s * (
        F(10 / 21) + s * (F(4 / 133) + s * (F(8 / 14535) + s * (F(1 / 305235) + s * F(2 / 416645775))))
    )
    return x * numerator / denominator


@njit(**COMPILE)
def _squash(values: Array) -> None:
    for index in range(len(values)):
        values[index] = _tanh(values[index])


@njit(**COMPILE)
def _build_tree(sentences: Sentences, chosen: Array) -> Tree:
    lengths = sentences.starts[chosen + 1] - sentences.starts[chosen]
    capacity, time = lengths.sum() + 1, lengths.max()
    parents, slots = np.zeros(capacity, np.int32), np.zeros(capacity, np.int32)
    first_child, next_sibling = np.zeros(capacity, np.int32), np.zeros(capacity, np.int32)
    words = np.empty(capacity, np.int32)
    slot_of_word = np.full(len(sentences.vectors), -1, np.int32)
    paths = np.zeros((len(chosen), time), np.int32)
    depth_starts = np.empty(time + 1, np.int32)
    nodes, distinct = 1, 0
    for step in range(time):
        depth_starts[step] = nodes
        for row in range(len(chosen)):
            if step >= lengths[row]:
                continue
            word = sentences.words[sentences.starts[chosen[row]] + step]
            if slot_of_word[word] < 0:
                slot_of_word[word], words[distinct] = distinct, word
                distinct += 1
            parent = paths[row, step - 1] if step else 0
            node = first_child[parent]
            while node and slots[node] != slot_of_word[word]:
                node = next_sibling[node]
            if not node:
                node = nodes
                nodes += 1
                parents[node], slots[node] = parent, slot_of_word[word]
                next_sibling[node], first_child[parent] = first_child[parent], node
            paths[row, step] = node
    depth_starts[time] = nodes
    return Tree(depth_starts, parents[:nodes], slots[:nodes], words[:distinct], paths)


@njit(**COMPILE)
def _forward(weights: Array, inputs: Array, tree: Tree) -> Activations:
    nodes, width, size = len(tree.parents), weights.shape[1], inputs.shape[1]
    hidden = width // 4
    projected = np.dot(inputs, weights[:size])  # (distinct words, 4 · hidden)
    previous, gates = np.empty((nodes, hidden + 1), F), np.empty((nodes, width), F)
    memory, squashed, states = (
        np.empty((nodes, hidden), F),
        np.empty((nodes, hidden), F),
        np.empty((nodes, hidden), F),
    )
    memory[0], states[0] = 0, 0
    # sigmoid(x) = 1/2 + tanh(x / 2) / 2, so all four gates are offset + scale · tanh(scale · x).
    scale = np.full(width, 0.5, F)
    scale[2 * hidden : 3 * hidden] = 1
    for depth in range(len(tree.depth_starts) - 1):
        low, high = tree.depth_starts[depth], tree.depth_starts[depth + 1]
        for node in range(low, high):
            parent = tree.parents[node]
            for unit in range(hidden):
                previous[node, unit] = states[parent, unit]
            previous[node, hidden] = 1
        np.dot(previous[low:high], weights[size:], gates[low:high])
        for node in range(low, high):
            slot = tree.slots[node]
            for unit in range(width):
                gates[node, unit] = scale[unit] * (gates[node, unit] + projected[slot, unit])
        _squash(gates[low:high].ravel())
        for node in range(low, high):
            for unit in range(width):
                gates[node, unit] = F(1) - scale[unit] + scale[unit] * gates[node, unit]
            admit, forget, candidate = gates[node], gates[node, hidden:], gates[node, 2 * hidden :]
            parent = tree.parents[node]
            for unit in range(hidden):
                cell = admit[unit] * candidate[unit] + forget[unit] * memory[parent, unit]
                memory[node, unit] = squashed[node, unit] = cell
        _squash(squashed[low:high].ravel())
        for node in range(low, high):
            emit = gates[node, 3 * hidden :]
            for unit in range(hidden):
                states[node, unit] = emit[unit] * squashed[node, unit]
    return Activations(inputs, previous, gates, memory, squashed, states)


@njit(**COMPILE)
def _backward(weights: Array, tree: Tree, saved: Activations, d_states: Array, gradient: Array) -> None:
    """Fill `gradient`. `d_states` comes with the loss's direct gradient for each node's state."""
    nodes, hidden = d_states.shape
    size = saved.inputs.shape[1]
    recurrent = np.ascontiguousarray(weights[size:-1].T)
    d_gates, d_previous = np.empty((nodes, 4 * hidden), F), np.empty((nodes, hidden), F)
    d_memory = np.zeros((nodes, hidden), F)
    d_projected = np.zeros((len(tree.words), 4 * hidden), F)
    for depth in range(len(tree.depth_starts) - 2, -1, -1):
        low, high = tree.depth_starts[depth], tree.depth_starts[depth + 1]
        for node in range(low, high):
            gate, d_gate, parent = saved.gates[node], d_gates[node], tree.parents[node]
            admit, forget, candidate, emit = (
                gate[:hidden],
                gate[hidden:],
                gate[2 * hidden :],
                gate[3 * hidden :],
            )
            d_forget, d_candidate, d_emit = d_gate[hidden:], d_gate[2 * hidden :], d_gate[3 * hidden :]
            d_state, d_cell, squashed = d_states[node], d_memory[node], saved.squashed[node]
            old, d_old = saved.memory[parent], d_memory[parent]
            # Several short loops: with many arrays in one, LLVM gives up proving that they do not overlap.
            for unit in range(hidden):
                d_emit[unit] = d_state[unit] * squashed[unit] * emit[unit] * (F(1) - emit[unit])
                d_cell[unit] += d_state[unit] * emit[unit] * (F(1) - squashed[unit] * squashed[unit])
            for unit in range(hidden):
                d_gate[unit] = d_cell[unit] * candidate[unit] * admit[unit] * (F(1) - admit[unit])
                d_candidate[unit] = d_cell[unit] * admit[unit] * (F(1) - candidate[unit] * candidate[unit])
            for unit in range(hidden):
                d_forget[unit] = d_cell[unit] * old[unit] * forget[unit] * (F(1) - forget[unit])
                d_old[unit] += d_cell[unit] * forget[unit]
            d_word = d_projected[tree.slots[node]]
            for unit in range(4 * hidden):
                d_word[unit] += d_gate[unit]
        if depth:
            np.dot(d_gates[low:high], recurrent, d_previous[low:high])
            for node in range(low, high):
                d_state = d_states[tree.parents[node]]
                for unit in range(hidden):
                    d_state[unit] += d_previous[node, unit]
    np.dot(saved.inputs.T, d_projected, gradient[:size])
    np.dot(saved.previous[1:].T, d_gates[1:], gradient[size:])


@njit(**COMPILE)
def _encode_batch(
    weights: Array, sentences: Sentences, pooling: Array, chosen: Array, noise: Array, shift: int
) -> tuple[Array, Tree, Activations]:
    tree = _build_tree(sentences, chosen)
    inputs = np.empty((len(tree.words), sentences.vectors.shape[1]), F)
    for slot, word in enumerate(tree.words):
        vector, kept = sentences.vectors[word], noise[(word + shift) % len(noise)]
        for unit in range(len(vector)):
            inputs[slot, unit] = vector[unit] * kept[unit]
    saved = _forward(weights, inputs, tree)
    encoded = np.zeros((len(chosen), saved.states.shape[1]), F)
    for row, sentence in enumerate(chosen):
        for step, weight in enumerate(pooling[sentences.starts[sentence] : sentences.starts[sentence + 1]]):
            if weight:
                state = saved.states[tree.paths[row, step]]
                for unit in range(len(state)):
                    encoded[row, unit] += weight * state[unit]
    return encoded, tree, saved


@njit(**COMPILE)
def batch_gradient(
    weights: Array,
    sentences: Sentences,
    pooling: Array,
    pairs: Array,
    targets: Array,
    noise: Array,
    shift: int,
    gradient: Array,
) -> float:
    """The batch's mean squared error. Its gradient is written to `gradient`."""
    chosen = pairs.ravel()
    encoded, tree, saved = _encode_batch(weights, sentences, pooling, chosen, noise, shift)
    hidden = encoded.shape[1]
    d_states, direction = np.zeros_like(saved.states), np.empty(hidden, F)
    loss = 0.0
    for pair in range(len(pairs)):
        distance = F(0)
        for unit in range(hidden):
            difference = encoded[2 * pair, unit] - encoded[2 * pair + 1, unit]
            distance += abs(difference)
            direction[unit] = F(difference > 0) - F(difference < 0)
        similarity = np.exp(-distance)
        loss += (similarity - targets[pair]) ** 2 / len(pairs)
        d_distance = F(-2 * (similarity - targets[pair]) * similarity / len(pairs))
        for row, sign in ((2 * pair, F(1)), (2 * pair + 1, F(-1))):
            for step, weight in enumerate(
                pooling[sentences.starts[chosen[row]] : sentences.starts[chosen[row] + 1]]
            ):
                if weight:
                    d_state = d_states[tree.paths[row, step]]
                    for unit in range(hidden):
                        d_state[unit] += sign * weight * d_distance * direction[unit]
    _backward(weights, tree, saved, d_states, gradient)
    return loss


def encode(weights: Array, sentences: Sentences, alpha: float, batch_size: int = 256) -> Array:
    """The (sentences, hidden) vectors v of equation 8."""
    pooling, no_noise = sentences.pooling(alpha), np.ones((1, sentences.vectors.shape[1]), F)
    indices = np.arange(len(sentences.starts) - 1, dtype=np.int32)
    return np.concatenate(
        [
            _encode_batch(weights, sentences, pooling, indices[start : start + batch_size], no_noise, 0)[0]
            for start in range(0, len(indices), batch_size)
        ]
    )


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


class _Old:
    def __init__(self, weights: Array, alpha: float, data: Dataset, settings: TrainingSettings) -> None:
        self.weights = weights.copy()
        self._data, self._settings = data, settings
        self._pooling = data.sentences.pooling(alpha)
        self._moments = np.zeros((len(weights), 2, weights[0].size), F)
        self._steps = [0] * len(weights)

    def run_epoch(self, schedules: list[Schedule]) -> Array:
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


class KernelTrainer:
    def __init__(self, start, data, settings):
        self.old = _Old(start.weights, start.alpha, data, settings)
        self.weights = self.old.weights[0]

    def run_epoch(self, schedule):
        return float(self.old.run_epoch([schedule])[0])

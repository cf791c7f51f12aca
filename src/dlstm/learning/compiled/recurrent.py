"""An LSTM's or a plain RNN's forward and backward pass over a batch, without padding or repeated work.

- The word vectors are frozen, so each distinct word of a batch is projected once.
- Sequences with the same beginning have the same states there, so a batch is a prefix tree whose
  nodes are computed once. Gradients are linear, and add up in a shared node.
- The nodes of one depth are contiguous, so each time step is one product.
"""

from typing import NamedTuple

import numpy as np

from dlstm.learning.compiled.jit import compiled
from dlstm.learning.compiled.lanes import WIDTH, load, sigmoid, store, tanh
from dlstm.learning.compiled.matrices import aligned, multiply
from dlstm.support.arrays import Array

LSTM_CELL, SIGMOID_CELL, TANH_CELL = range(3)


class Tree(NamedTuple):
    """A batch as a prefix tree. Node 0 is the empty prefix; a node's parent comes before it."""

    depth_starts: Array  # nodes of depth d are depth_starts[d] : depth_starts[d + 1]
    parents: Array  # (nodes,)
    slots: Array  # (nodes,) each node's word, as an index into `words`
    words: Array  # the batch's distinct words
    paths: Array  # (sequences, time) the node of each token

    @classmethod
    def of(cls, words: Array, begins: Array, lengths: Array, vocabulary: int) -> "Tree":
        """Sequence s is `words[begins[s] : begins[s] + lengths[s]]`. All three are int32."""
        capacity, time = int(lengths.sum()) + 1, int(lengths.max())
        links, paths = np.zeros((5, capacity), np.int32), np.zeros((len(begins), time), np.int32)
        depth_starts = np.empty(time + 1, np.int32)
        distinct = _grow(
            words, begins, lengths, np.full(vocabulary, -1, np.int32), links, paths, depth_starts
        )
        nodes = depth_starts[-1]
        return cls(depth_starts, links[0, :nodes], links[1, :nodes], links[2, :distinct], paths)


class Layer(NamedTuple):
    """Weights, or their gradients. An LSTM's columns are its gates: input, forget, candidate, output."""

    inputs: Array  # (input, width)
    recurrent: Array  # (hidden, width)
    bias: Array  # (1, width)


class Recurrence:
    """Keeps its arrays from batch to batch, since the system takes long to hand out fresh memory."""

    def __init__(self, cell: int) -> None:
        self._cell = cell
        self._arrays: dict[str, Array] = {}

    def array(self, name: str, rows: int, columns: int) -> Array:
        if name not in self._arrays or len(self._arrays[name]) < rows:
            self._arrays[name] = aligned(rows + rows // 4, columns)
        return self._arrays[name][:rows]

    def forward(self, layer: Layer, inputs: Array, tree: Tree) -> Array:
        """From a vector for each of the tree's words to each node's state, which the next call overwrites."""
        nodes, (hidden, width) = len(tree.parents), layer.recurrent.shape
        projected = self.array("projected", len(inputs), width)
        multiply(inputs, layer.inputs, projected)
        kept = [self.array(name, nodes, hidden) for name in ("previous", "memory", "squashed", "states")]
        self._saved = (self.array("gates", nodes, width), *kept)
        _forward(self._cell, layer.recurrent, layer.bias, projected, *tree[:3], *self._saved)
        return kept[-1]

    def zero_state_gradients(self) -> Array:
        d_states = self.array("d_states", *self._saved[-1].shape)
        d_states.fill(0)
        return d_states

    def backward(self, layer: Layer, inputs: Array, tree: Tree, d_states: Array, gradient: Layer) -> None:
        """Fill `gradient`, after `forward`. `d_states` has the loss's direct gradient for each node's state."""
        gates, previous, memory, squashed, states = self._saved
        nodes, (hidden, width) = len(gates), layer.recurrent.shape
        transposed = self.array("transposed", width, hidden)
        transposed[:] = layer.recurrent.T
        d_gates, d_previous = self.array("d_gates", nodes, width), self.array("d_previous", nodes, hidden)
        d_memory, d_projected = (
            self.array("d_memory", nodes, hidden),
            self.array("d_projected", len(inputs), width),
        )
        d_memory.fill(0)
        d_projected.fill(0)
        _backward(
            self._cell, transposed, *tree[:3], gates, memory, squashed, states,
            d_states, d_memory, d_previous, d_gates, d_projected,
        )  # fmt: skip
        deeper = tree.depth_starts[1]  # before them, the previous state is 0
        multiply(inputs.T, d_projected, gradient.inputs)
        multiply(previous[deeper:].T, d_gates[deeper:], gradient.recurrent)
        multiply(np.ones((1, len(inputs)), np.float32), d_projected, gradient.bias)


@compiled
def logistic(values: Array) -> None:
    """The sigmoid of a matrix, in place."""
    rows, columns = values.shape
    for row in range(rows):
        for at in range(0, columns, WIDTH):
            store(values, row, at, columns - at, sigmoid(load(values, row, at, columns - at)))


@compiled
def _grow(
    words: Array,
    begins: Array,
    lengths: Array,
    slot_of: Array,
    links: Array,
    paths: Array,
    depth_starts: Array,
) -> int:
    parents, slots, found, first_child, next_sibling = links[0], links[1], links[2], links[3], links[4]
    nodes, distinct = 1, 0
    for step in range(paths.shape[1]):
        depth_starts[step] = nodes
        for row in range(len(begins)):
            if step >= lengths[row]:
                continue
            word = words[begins[row] + step]
            if slot_of[word] < 0:
                slot_of[word], found[distinct] = distinct, word
                distinct += 1
            parent = paths[row, step - 1] if step else 0
            node = first_child[parent]
            while node and slots[node] != slot_of[word]:
                node = next_sibling[node]
            if not node:
                node = nodes
                nodes += 1
                parents[node], slots[node] = parent, slot_of[word]
                next_sibling[node], first_child[parent] = first_child[parent], node
            paths[row, step] = node
    depth_starts[-1] = nodes
    return distinct


@compiled
def _forward(
    cell: int, recurrent: Array, bias: Array, projected: Array, depth_starts: Array, parents: Array, slots: Array,
    gates: Array, previous: Array, memory: Array, squashed: Array, states: Array,
) -> None:  # fmt: skip
    """Row 0 of `memory` and of `states` is never written, and so is 0."""
    hidden, width = recurrent.shape
    for depth in range(len(depth_starts) - 1):
        low, high = depth_starts[depth], depth_starts[depth + 1]
        if depth:
            for node in range(low, high):
                for at in range(0, hidden, WIDTH):
                    store(previous, node, at, hidden - at, load(states, parents[node], at, hidden - at))
            multiply(previous[low:high], recurrent, gates[low:high])
        for node in range(low, high):
            for at in range(0, width, WIDTH):
                total = load(projected, slots[node], at, width - at) + load(bias, 0, at, width - at)
                store(
                    gates, node, at, width - at, total + load(gates, node, at, width - at) if depth else total
                )
        for node in range(low, high):
            for at in range(0, hidden, WIDTH):
                count = hidden - at
                first = load(gates, node, at, count)
                if cell != LSTM_CELL:
                    store(states, node, at, count, sigmoid(first) if cell == SIGMOID_CELL else tanh(first))
                    continue
                admit, forget = sigmoid(first), sigmoid(load(gates, node, hidden + at, count))
                candidate = tanh(load(gates, node, 2 * hidden + at, count))
                emit = sigmoid(load(gates, node, 3 * hidden + at, count))
                kept = admit * candidate + forget * load(memory, parents[node], at, count)
                store(gates, node, at, count, admit)
                store(gates, node, hidden + at, count, forget)
                store(gates, node, 2 * hidden + at, count, candidate)
                store(gates, node, 3 * hidden + at, count, emit)
                store(memory, node, at, count, kept)
                shown = tanh(kept)
                store(squashed, node, at, count, shown)
                store(states, node, at, count, emit * shown)


@compiled
def _backward(
    cell: int, transposed: Array, depth_starts: Array, parents: Array, slots: Array,
    gates: Array, memory: Array, squashed: Array, states: Array,
    d_states: Array, d_memory: Array, d_previous: Array, d_gates: Array, d_projected: Array,
) -> None:  # fmt: skip
    hidden = transposed.shape[1]
    for depth in range(len(depth_starts) - 2, -1, -1):
        low, high = depth_starts[depth], depth_starts[depth + 1]
        for node in range(low, high):
            parent = parents[node]
            for at in range(0, hidden, WIDTH):
                count = hidden - at
                d_state = load(d_states, node, at, count)
                if cell != LSTM_CELL:
                    state = load(states, node, at, count)
                    slope = state * (1 - state) if cell == SIGMOID_CELL else 1 - state * state
                    store(d_gates, node, at, count, d_state * slope)
                    continue
                admit, forget = load(gates, node, at, count), load(gates, node, hidden + at, count)
                candidate, emit = (
                    load(gates, node, 2 * hidden + at, count),
                    load(gates, node, 3 * hidden + at, count),
                )
                shown, old = load(squashed, node, at, count), load(memory, parent, at, count)
                d_kept = load(d_memory, node, at, count) + d_state * emit * (1 - shown * shown)
                store(d_gates, node, at, count, d_kept * candidate * admit * (1 - admit))
                store(d_gates, node, hidden + at, count, d_kept * old * forget * (1 - forget))
                store(d_gates, node, 2 * hidden + at, count, d_kept * admit * (1 - candidate * candidate))
                store(d_gates, node, 3 * hidden + at, count, d_state * shown * emit * (1 - emit))
                store(d_memory, parent, at, count, load(d_memory, parent, at, count) + d_kept * forget)
        add_rows(d_gates, low, high, d_projected, slots)
        if depth:
            multiply(d_gates[low:high], transposed, d_previous[low:high])
            add_rows(d_previous, low, high, d_states, parents)


@compiled
def add_rows(source: Array, low: int, high: int, totals: Array, targets: Array) -> None:
    """`totals[targets[row]] += source[row]`, row after row."""
    columns = source.shape[1]
    for row in range(low, high):
        for at in range(0, columns, WIDTH):
            total = load(totals, targets[row], at, columns - at) + load(source, row, at, columns - at)
            store(totals, targets[row], at, columns - at, total)

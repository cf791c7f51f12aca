"""An LSTM's or a plain RNN's forward and backward pass over a batch, without padding or repeated work.

- The word vectors are frozen, so each distinct word of a batch is projected once.
- Sequences with the same beginning have the same states there, so a batch is a prefix tree whose
  nodes are computed once. Gradients are linear, and add up in a shared node.
- The nodes of one depth are contiguous, so each time step is one product.
"""

from typing import NamedTuple

import numpy as np

from dlstm.learning.compiled.jit import compiled
from dlstm.learning.compiled.lanes import WIDTH, load, overlapping, prefetch, sigmoid, store, tanh
from dlstm.learning.compiled.matrices import aligned, multiply, transpose
from dlstm.support.arrays import Array

LSTM_CELL, SIGMOID_CELL, TANH_CELL = range(3)


class Layer(NamedTuple):
    """Weights, or their gradients. An LSTM's columns are its gates: input, forget, candidate, output."""

    inputs: Array  # (input, width)
    recurrent: Array  # (hidden, width)
    bias: Array  # (1, width)


class Recurrence:
    """One layer's passes, batch after batch, in arrays that it keeps: fresh memory is slow to get."""

    def __init__(self, cell: int, layer: Layer) -> None:
        """`layer` is read anew for each batch."""
        self._cell, self._layer = cell, layer
        self._capacity: tuple[int, ...] = (0, 0, 0)
        self._transposed = aligned(*layer.recurrent.T.shape)
        self._no_noise = np.ones((1, len(layer.inputs)), np.float32)

    def forward(
        self,
        table: Array,
        words: Array,
        begins: Array,
        lengths: Array,
        noise: Array | None = None,
        shift: int = 0,
    ) -> tuple[Array, Array]:
        """Each node's state, and the node of each token as (sequences, time). The next call overwrites them.

        Sequence s is `words[begins[s] : begins[s] + lengths[s]]`; all three are int32. Word w's vector is
        `table[w]` times `noise[(w + shift) % len(noise)]`.
        """
        self._reserve(len(lengths), int(lengths.max()), len(table))
        self._depths, distinct = _grow(words, begins, lengths, self._slot_of, *self._tree, self._paths)
        self._inputs, projected = self._vectors[:distinct], self._projected[:distinct]
        _look_up(table, self._tree[-1], self._no_noise if noise is None else noise, shift, self._inputs)
        multiply(self._inputs, self._layer.inputs, projected)
        _forward(
            self._cell, *self._layer[1:], projected, self._depths, *self._tree[:3], self._step, *self._saved
        )
        return self._saved[-1], self._paths

    def zero_state_gradients(self) -> Array:
        """For the caller to add the loss's direct gradient for each node's state to, in the first columns."""
        d_nodes = self._d_nodes[: self._tree[0][self._depths]]
        d_nodes.fill(0)
        return d_nodes

    def backward(self, gradient: Layer) -> None:
        """Fill `gradient`, after `forward` and `zero_state_gradients`."""
        depth_starts, d_projected = self._tree[0], self._projected[: len(self._inputs)]
        d_projected.fill(0)
        transpose(self._layer.recurrent, self._transposed)
        _backward(
            self._cell, self._transposed, self._depths, *self._tree[:3], *self._saved,
            self._d_nodes, self._d_step, self._d_gates, d_projected, gradient.bias,
        )  # fmt: skip
        deeper = slice(depth_starts[1], depth_starts[self._depths])  # before them, the previous state is 0
        multiply(self._saved[1][deeper].T, self._d_gates[deeper], gradient.recurrent)
        multiply(self._inputs.T, d_projected, gradient.inputs)

    def _reserve(self, *needed: int) -> None:
        if (capacity := tuple(map(max, needed, self._capacity))) == self._capacity:
            return
        sequences, time, vocabulary = self._capacity = capacity
        nodes, (hidden, width) = sequences * time + 1, self._layer.recurrent.shape
        words, self._slot_of = min(nodes, vocabulary), np.full(vocabulary, -1, np.int32)
        self._tree = tuple(np.zeros((6, nodes + 1), np.int32))
        self._paths = np.zeros((sequences, time), np.int32)
        self._vectors, self._projected = aligned(words, len(self._layer.inputs)), aligned(words, width)
        self._step, self._d_step = aligned(sequences, width), aligned(sequences, 2 * hidden)
        self._saved = (aligned(nodes, width), *(aligned(nodes, hidden) for _ in range(4)))
        self._d_nodes, self._d_gates = aligned(nodes, 2 * hidden), aligned(nodes, width)


@compiled
def logistic(values: Array) -> None:
    """The sigmoid of a matrix, in place."""
    rows, columns = values.shape
    for row in range(rows):
        for at in range(0, columns, WIDTH):
            store(values, row, at, columns - at, sigmoid(load(values, row, at, columns - at)))


@compiled
def _add_rows(source: Array, totals: Array, targets: Array) -> None:
    """`totals[targets[row]] += source[row]`, row after row."""
    columns = source.shape[1]
    for row in range(len(targets)):
        target = targets[row]
        for at in range(0, columns, WIDTH):
            total = load(totals, target, at, columns - at) + load(source, row, at, columns - at)
            store(totals, target, at, columns - at, total)


@compiled
def _grow(
    words: Array, begins: Array, lengths: Array, slot_of: Array, depth_starts: Array, parents: Array, slots: Array,
    first_child: Array, next_sibling: Array, found: Array, paths: Array,
) -> tuple[int, int]:  # fmt: skip
    """Build the prefix tree, and return its depth and the number of distinct words, which are put in `found`.

    Node 0 is the empty prefix. The nodes of depth d are `depth_starts[d] : depth_starts[d + 1]`, and a node's
    slot is its word's place in `found`. `slot_of` is all -1, before and after.
    """
    nodes, distinct, depth, first_child[0] = 1, 0, 0, 0
    while not depth or nodes > depth_starts[depth - 1]:
        depth_starts[depth] = nodes
        for row in range(len(begins)):
            if depth >= lengths[row]:
                continue
            word = words[begins[row] + depth]
            if slot_of[word] < 0:
                slot_of[word], found[distinct] = distinct, word
                distinct += 1
            parent = paths[row, depth - 1] if depth else 0
            node = first_child[parent]
            while node and slots[node] != slot_of[word]:
                node = next_sibling[node]
            if not node:
                node = nodes
                nodes += 1
                parents[node], slots[node], first_child[node] = parent, slot_of[word], 0
                next_sibling[node], first_child[parent] = first_child[parent], node
            paths[row, depth] = node
        depth += 1
    for slot in range(distinct):
        slot_of[found[slot]] = -1
    return depth - 1, distinct


@compiled
def _look_up(table: Array, words: Array, noise: Array, shift: int, inputs: Array) -> None:
    size = table.shape[1]
    for slot in range(len(inputs)):
        word, following = words[slot], words[min(slot + 2, len(inputs) - 1)]
        row = (word + shift) % len(noise)
        for start in range(0, size, WIDTH):
            at = overlapping(start, size)
            prefetch(table, following, at)
            store(inputs, slot, at, size, load(table, word, at, size) * load(noise, row, at, size))


@compiled
def _forward(
    cell: int, recurrent: Array, bias: Array, projected: Array, depths: int, depth_starts: Array, parents: Array,
    slots: Array, step: Array, gates: Array, previous: Array, memory: Array, squashed: Array, states: Array,
) -> None:  # fmt: skip
    """Row 0 of `memory` and of `states` is never written, and so is 0."""
    hidden, width = recurrent.shape
    for slot in range(len(projected)):
        for at in range(0, width, WIDTH):
            store(
                projected,
                slot,
                at,
                width - at,
                load(projected, slot, at, width - at) + load(bias, 0, at, width - at),
            )
    for depth in range(depths):
        low, high = depth_starts[depth], depth_starts[depth + 1]
        for node in range(low, high):
            for start in range(0, hidden, WIDTH):
                at = overlapping(start, hidden)
                store(previous, node, at, hidden, load(states, parents[node], at, hidden))
        multiply(previous[low:high, : hidden if depth else 0], recurrent, step[: high - low])
        for node in range(low, high):
            row, slot, parent = node - low, slots[node], parents[node]
            for start in range(0, hidden, WIDTH):
                at = overlapping(start, hidden)
                first = load(step, row, at, hidden) + load(projected, slot, at, hidden)
                if cell != LSTM_CELL:
                    store(states, node, at, hidden, sigmoid(first) if cell == SIGMOID_CELL else tanh(first))
                    continue
                second, third, fourth = at + hidden, at + 2 * hidden, at + 3 * hidden
                admit = sigmoid(first)
                forget = sigmoid(load(step, row, second, hidden) + load(projected, slot, second, hidden))
                candidate = tanh(load(step, row, third, hidden) + load(projected, slot, third, hidden))
                store(gates, node, at, hidden, admit)
                store(gates, node, second, hidden, forget)
                store(gates, node, third, hidden, candidate)
                store(
                    gates,
                    node,
                    fourth,
                    hidden,
                    sigmoid(load(step, row, fourth, hidden) + load(projected, slot, fourth, hidden)),
                )
                store(memory, node, at, hidden, admit * candidate + forget * load(memory, parent, at, hidden))
        for node in range(low, high if cell == LSTM_CELL else low):  # apart, so that its steps overlap
            for start in range(0, hidden, WIDTH):
                at = overlapping(start, hidden)
                shown = tanh(load(memory, node, at, hidden))
                store(squashed, node, at, hidden, shown)
                store(states, node, at, hidden, load(gates, node, at + 3 * hidden, hidden) * shown)


@compiled
def _backward(
    cell: int, transposed: Array, depths: int, depth_starts: Array, parents: Array, slots: Array,
    gates: Array, previous: Array, memory: Array, squashed: Array, states: Array,
    d_nodes: Array, d_step: Array, d_gates: Array, d_projected: Array, d_bias: Array,
) -> None:  # fmt: skip
    """A row of `d_nodes` is the gradient of a node's state, then of its memory. `d_step` passes both to parents."""
    width, hidden = transposed.shape
    for depth in range(depths - 1, -1, -1):
        low, high = depth_starts[depth], depth_starts[depth + 1]
        for node in range(low, high):
            parent = parents[node]
            for start in range(0, hidden, WIDTH):
                at = overlapping(start, hidden)
                d_state = load(d_nodes, node, at, hidden)
                if cell != LSTM_CELL:
                    state = load(states, node, at, hidden)
                    slope = state * (1 - state) if cell == SIGMOID_CELL else 1 - state * state
                    store(d_gates, node, at, hidden, d_state * slope)
                    continue
                second, third, fourth = at + hidden, at + 2 * hidden, at + 3 * hidden
                admit, forget = load(gates, node, at, hidden), load(gates, node, second, hidden)
                candidate, emit = load(gates, node, third, hidden), load(gates, node, fourth, hidden)
                shown, old = load(squashed, node, at, hidden), load(memory, parent, at, hidden)
                d_kept = load(d_nodes, node, second, hidden) + d_state * emit * (1 - shown * shown)
                store(d_gates, node, at, hidden, d_kept * candidate * admit * (1 - admit))
                store(d_gates, node, second, hidden, d_kept * old * forget * (1 - forget))
                store(d_gates, node, third, hidden, d_kept * admit * (1 - candidate * candidate))
                store(d_gates, node, fourth, hidden, d_state * shown * emit * (1 - emit))
                store(d_step, node - low, second, hidden, d_kept * forget)
        _add_rows(d_gates[low:high], d_projected, slots[low:high])
        if depth:
            multiply(d_gates[low:high], transposed, d_step[: high - low, :hidden])
            _add_rows(d_step, d_nodes, parents[low:high])
    for column in range(width):
        d_bias[0, column] = 0
    for slot in range(len(d_projected)):
        for at in range(0, width, WIDTH):
            store(
                d_bias,
                0,
                at,
                width - at,
                load(d_bias, 0, at, width - at) + load(d_projected, slot, at, width - at),
            )

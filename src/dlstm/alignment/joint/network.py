"""The paper's joint model (its Table 1): a recurrent net under a regressor and a classifier.

This is the reference for the kernel, and what runs on CUDA. Several models are one batched model.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from dlstm.alignment.joint.weights import HEADS, SCORE_OFFSET, Cell, Weights
from dlstm.support.arrays import Array
from dlstm.support.params import JointSettings


class StackedLinear(nn.Module):
    def __init__(self, weights: Weights, name: str) -> None:
        super().__init__()
        self.weight, self.bias = (
            nn.Parameter(torch.tensor(weights[f"{name}.{part}"])) for part in ("weight", "bias")
        )

    def forward(self, rows: Tensor) -> Tensor:
        """(models, rows, inputs) to (models, rows, outputs)."""
        return torch.baddbmm(self.bias, rows, self.weight)


class JointNetwork(nn.Module):
    def __init__(self, cell: Cell, weights: Weights, settings: JointSettings) -> None:
        super().__init__()
        self.cell, self.memory_size = cell, settings.memory_size
        self.activation = torch.sigmoid if settings.rnn_activation == "sigmoid" else torch.tanh
        self.input, self.recurrent = StackedLinear(weights, "input"), StackedLinear(weights, "recurrent")
        self.regressor, self.classifier = (
            nn.Sequential(
                StackedLinear(weights, f"{head}.0"), nn.Sigmoid(), StackedLinear(weights, f"{head}.2")
            )
            for head in HEADS
        )

    def encode(self, table: Tensor, words: Tensor, lengths: Tensor, active: Sequence[int]) -> Tensor:
        """The last state of each segment: `words` (models, segments, time) to (models, segments, memory).

        Most segments have one to three words. Sorted by length, step t needs only the first `active[t]` rows.
        """
        lengths, order = lengths.sort(dim=1, descending=True, stable=True)
        words = torch.take_along_dim(words, order[..., None], 1)
        inputs = table[torch.cat([words[:, :rows, step] for step, rows in enumerate(active)], 1)]
        state = memory = table.new_zeros(*lengths.shape, self.memory_size)
        finished = []
        for step, projected in enumerate(self.input(inputs).split(active, 1)):
            rows = active[step]
            finished.append(state[:, rows:])
            state, memory = state[:, :rows], memory[:, :rows]
            gates = projected + (self.recurrent(state) if step else self.recurrent.bias)
            if self.cell == "lstm":
                admit, forget, candidate, emit = gates.chunk(4, -1)
                memory = admit.sigmoid() * candidate.tanh() + forget.sigmoid() * memory
                updated = emit.sigmoid() * memory.tanh()
            else:
                updated = self.activation(gates)
            state = torch.where(lengths[:, :rows, None] > step, updated, state)
        return torch.take_along_dim(
            torch.cat([state, *reversed(finished)], 1), order.argsort(1)[..., None], 1
        )

    def forward(
        self, table: Tensor, words: Tensor, lengths: Tensor, active: Sequence[int]
    ) -> tuple[Tensor, Tensor]:
        """`words` (models, links, 2, time) to scores (models, links) and label margins (models, links, 5)."""
        first, second = (
            self.encode(table, words.flatten(1, 2), lengths.flatten(1), active)
            .unflatten(1, (-1, 2))
            .unbind(2)
        )
        features = torch.cat([(first - second).abs(), first * second], -1)  # distance and angle
        return self.regressor(features).squeeze(-1) + SCORE_OFFSET, self.classifier(features)


def active_rows(lengths: Array) -> tuple[int, ...]:
    """For each step, the most segments that any model is still reading. `lengths` is (models, ...)."""
    longer = lengths.reshape(len(lengths), -1, 1) > np.arange(lengths.max())
    return tuple(longer.sum(1).max(0).tolist())

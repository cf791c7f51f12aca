"""The paper's joint model (its Table 1): a recurrent net under a regressor and a classifier.

Several models, one per seed or fold, are held and trained as one batched model.
"""

from collections.abc import Sequence
from typing import Literal

import torch
from torch import Tensor, nn

from dlstm.support.params import JointSettings

Cell = Literal["rnn", "lstm"]
LABELS = ("EQUI", "SPE1", "SPE2", "SIMI", "REL")  # OPPO is not learnt


class StackedLinear(nn.Module):
    def __init__(self, inputs: int, outputs: int, generators: Sequence[torch.Generator]) -> None:
        super().__init__()
        drawn = torch.stack(
            [torch.rand(inputs + 1, outputs, generator=generator) for generator in generators]
        )
        values = (2 * drawn - 1) / inputs**0.5  # the default of Torch, which the paper used
        self.weight, self.bias = nn.Parameter(values[:, :-1].clone()), nn.Parameter(values[:, -1:].clone())

    def forward(self, rows: Tensor) -> Tensor:
        """(models, rows, inputs) to (models, rows, outputs)."""
        return torch.baddbmm(self.bias, rows, self.weight)


class JointNetwork(nn.Module):
    def __init__(self, cell: Cell, input_size: int, settings: JointSettings, seeds: Sequence[int]) -> None:
        super().__init__()
        generators = [torch.Generator().manual_seed(seed) for seed in seeds]
        memory, hidden = settings.memory_size, settings.hidden_size
        width = 4 * memory if cell == "lstm" else memory
        self.cell, self.memory_size, self.models = cell, memory, len(seeds)
        self.activation = torch.sigmoid if settings.rnn_activation == "sigmoid" else torch.tanh
        self.input = StackedLinear(input_size, width, generators)
        self.recurrent = StackedLinear(memory, width, generators)
        self.regressor, self.classifier = (
            nn.Sequential(
                StackedLinear(2 * memory, hidden, generators),
                nn.Sigmoid(),
                StackedLinear(hidden, outputs, generators),
            )
            for outputs in (1, len(LABELS))
        )

    def encode(self, table: Tensor, words: Tensor, lengths: Tensor) -> Tensor:
        """The last state of each segment: `words` (models, segments, time) to (models, segments, memory).

        Most segments have one to three words. Sorted by length, a step needs only the first rows.
        """
        lengths, order = lengths.sort(dim=1, descending=True, stable=True)
        words = torch.take_along_dim(words, order[..., None], 1)
        steps = torch.arange(int(lengths.max()), device=lengths.device)
        active = (lengths[..., None] > steps).sum(1).amax(0).tolist()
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

    def forward(self, table: Tensor, words: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """`words` (models, links, 2, time) to scores (models, links) and label margins (models, links, 5)."""
        first, second = (
            self.encode(table, words.flatten(1, 2), lengths.flatten(1)).unflatten(1, (-1, 2)).unbind(2)
        )
        features = torch.cat([(first - second).abs(), first * second], -1)  # distance and angle
        return self.regressor(features).squeeze(-1), self.classifier(features)

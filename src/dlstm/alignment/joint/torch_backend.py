"""The paper's joint model (its Table 1) in torch: the reference for the kernel, and what runs on CUDA.

It is a recurrent net under a regressor and a classifier. Several models are one batched model.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor, nn

from dlstm.alignment.joint.data import HEADS, SCORE_OFFSET, Cell, Segments, Weights
from dlstm.learning.gpu import Graphs, check_against_cpu, padded_length, training_on, uses_graphs
from dlstm.support.arrays import Array

if TYPE_CHECKING:
    from dlstm.alignment.settings import JointSettings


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


class TorchBackend:
    """An epoch's batches go to the device at once, and it waits for the device only at its end."""

    def __init__(self, cell: Cell, weights: Weights, settings: JointSettings, device: str) -> None:
        self._network, self._settings, self._device = JointNetwork(cell, weights, settings), settings, device
        self._models, self._is_checked = len(self._network.to(device).input.bias), False
        self._total = torch.zeros((), device=device)
        self._graphs = Graphs(self._optimizer, self._total) if uses_graphs(device) else None

    @property
    def weights(self) -> Weights:
        return {name: tensor.cpu().numpy() for name, tensor in self._network.state_dict().items()}

    def run_epoch(self, data: Segments, order: Array) -> float:
        size = self._settings.batch_size
        with training_on(self._device):
            if not self._is_checked:
                self._check(data, order)
            table, *columns = _tensors(data, order, self._device)
            self._total.zero_()
            for start in range(0, order.shape[1], size):
                batch = slice(start, start + size)
                active = active_rows(data.lengths[order[:, batch]])
                tensors = (table, *(column[:, batch] for column in columns))
                if self._graphs and self._graphs.are_in_use:
                    # All rows at each step, so that few graphs are needed.
                    steps = min(padded_length(len(active)), data.words.shape[-1])
                    self._graphs.run(self._step, active[:1] * steps, *tensors)
                else:
                    self._step(active, *tensors)
        return float(self._total.item() / order.size)

    @torch.no_grad()
    def outputs(self, data: Segments, links: Array) -> tuple[Array, Array]:
        chosen = np.tile(links, (self._models, 1))
        table, words, lengths, _, _ = _tensors(data, chosen, self._device)
        scores, margins = self._network(table, words, lengths, active_rows(data.lengths[chosen]))
        return scores.cpu().numpy(), margins.cpu().numpy()

    def _loss(
        self,
        active: Sequence[int],
        table: Tensor,
        words: Tensor,
        lengths: Tensor,
        labels: Tensor,
        scores: Tensor,
    ) -> Tensor:
        """The sum over the models and their links."""
        predicted, margins = self._network(table, words, lengths, active)
        margin_loss = nn.functional.multi_margin_loss(
            margins.flatten(0, 1), labels.flatten(), reduction="sum"
        )
        squared_error: Tensor = ((predicted - scores) ** 2).sum()
        return self._settings.score_weight * squared_error + margin_loss

    def _step(self, active: Sequence[int], table: Tensor, words: Tensor, *others: Tensor) -> None:
        loss = self._loss(active, table, words, *others)
        self._optimizer.zero_grad()
        (loss / words.shape[1]).backward()  # a mean within each model
        self._optimizer.step()
        self._total += loss.detach()

    def _check(self, data: Segments, order: Array) -> None:
        def loss(batch: Array, device: str) -> Tensor:
            return self._loss(active_rows(data.lengths[batch.T]), *_tensors(data, batch.T, device))

        check_against_cpu(self._network, self._device, order.T, self._settings.batch_size, loss)
        self._is_checked = True

    @functools.cached_property
    def _optimizer(self) -> torch.optim.Optimizer:
        rate, decay = self._settings.learning_rate, self._settings.regularization
        on_cpu = self._device == "cpu"
        return torch.optim.Adagrad(
            self._network.parameters(), rate, weight_decay=decay, fused=on_cpu, foreach=not on_cpu
        )


def _tensors(data: Segments, links: Array, device: str) -> list[Tensor]:
    """The table, then the words, lengths, labels and scores of these (models, links)."""
    columns = (own[links] for own in (data.words, data.lengths, data.labels, data.scores))
    return [torch.as_tensor(own, device=device) for own in (data.table, *columns)]

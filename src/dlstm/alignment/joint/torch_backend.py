"""Train and apply the joint model with torch: on CUDA, and on the CPU where the kernel is not compiled."""

import functools
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from dlstm.alignment.joint.data import Segments
from dlstm.alignment.joint.network import JointNetwork, active_rows
from dlstm.alignment.joint.weights import Cell, Weights
from dlstm.learning.gpu import Graphs, check_against_cpu, padded_length, training_on
from dlstm.support.arrays import Array
from dlstm.support.params import JointSettings


class TorchBackend:
    """An epoch's batches go to the device at once, and it waits for the device only at its end."""

    def __init__(self, cell: Cell, weights: Weights, settings: JointSettings, device: str) -> None:
        self._network, self._settings, self._device = JointNetwork(cell, weights, settings), settings, device
        self._models, self._is_checked = len(self._network.to(device).input.bias), False
        self._total = torch.zeros((), device=device)
        self._graphs = Graphs() if device == "cuda" else None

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
                if self._graphs:  # all rows at each step, so that few graphs are needed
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

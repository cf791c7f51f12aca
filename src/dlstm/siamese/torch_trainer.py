"""Training with torch: any encoder on the CPU, and every encoder on CUDA."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import torch
from torch import Tensor

from dlstm.learning.gpu import Graphs, check_against_cpu, padded_length, training_on, uses_graphs
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.dataset import Dataset, Schedule
from dlstm.siamese.network import Network, SentenceTensors, similarity
from dlstm.support.arrays import Array

if TYPE_CHECKING:
    from dlstm.siamese.settings import TrainingSettings


def make_optimizer(
    parameters: Iterable[Tensor], settings: TrainingSettings, captured: bool = False
) -> torch.optim.Optimizer:
    rate, epsilon = settings.learning_rate, settings.epsilon
    if settings.optimizer == "adam":
        return torch.optim.Adam(parameters, rate, eps=epsilon, capturable=captured, fused=captured or None)
    return torch.optim.Adadelta(parameters, rate, settings.rho, epsilon, capturable=captured)


class PairTensors(NamedTuple):
    """A data set on one device."""

    sentences: SentenceTensors
    pairs: Tensor
    targets: Tensor

    @classmethod
    def of(cls, data: Dataset, device: str, with_syntax: bool) -> PairTensors:
        pairs, targets = (torch.as_tensor(own, device=device) for own in (data.pairs, data.targets))
        return cls(SentenceTensors.of(data.sentences, device, with_syntax), pairs, targets)

    def squared_errors(
        self, network: Network, batch: Tensor, time: int, noise: Tensor, shift: Tensor | int
    ) -> Tensor:
        words, mask, lengths, syntax = self.sentences.padded(self.pairs[batch].ravel(), time)
        encoded = network(
            self.sentences.vectors[words] * noise[(words + shift) % len(noise)], mask, lengths, syntax
        )
        return (similarity(encoded[0::2], encoded[1::2]) - self.targets[batch]) ** 2


class TorchTrainer:
    """The data stays on the device, and an epoch waits for it only at its end."""

    def __init__(self, start: Checkpoint, data: Dataset, settings: TrainingSettings, device: str) -> None:
        torch.manual_seed(start.seeds[0])  # for an encoder that draws noise of its own
        self._settings, self._device, self._network = settings, device, Network(start)
        self._longest = np.diff(data.sentences.starts)[data.pairs].max(1)  # of each pair
        with_syntax = self._network.encoder.reads_syntax
        with training_on(device):
            self._network.to(device)
            self._data, self._total = (
                PairTensors.of(data, device, with_syntax),
                torch.zeros((), device=device),
            )
            self._check(PairTensors.of(data, "cpu", with_syntax))
        self._parameters = [part for part in self._network.parameters() if part.requires_grad]
        is_captured = uses_graphs(device) and self._network.encoder.is_capturable
        self._optimizer = make_optimizer(self._parameters, settings, is_captured)
        self._graphs = Graphs(self._optimizer, self._total) if is_captured else None

    @property
    def weights(self) -> Array:
        return self._network.encoder.to_array()

    def run_epoch(self, schedule: Schedule) -> float:
        size = self._settings.batch_size
        times = np.maximum.reduceat(
            self._longest[schedule.order], range(0, len(schedule.order), size)
        ).tolist()
        with training_on(self._device):
            order, noise, shifts = (torch.as_tensor(own, device=self._device) for own in schedule)
            self._total.zero_()
            for batch, time, shift in zip(order.split(size), times, shifts, strict=True):
                if self._graphs and self._graphs.are_in_use:
                    self._graphs.run(self._step, batch, padded_length(time), noise, shift)
                else:
                    self._step(batch, time, noise, shift)
        return self._total.item() / len(order)

    def _step(self, batch: Tensor, time: int, noise: Tensor, shift: Tensor) -> None:
        errors = self._data.squared_errors(self._network, batch, time, noise, shift)
        self._optimizer.zero_grad()
        errors.mean().backward()
        torch.nn.utils.clip_grad_norm_(self._parameters, self._settings.clip_norm)
        if decay := self._settings.learning_rate * self._settings.weight_decay:
            for matrix in (part for part in self._parameters if part.ndim > 1):  # not the biases
                matrix.detach().mul_(1 - decay)
        self._optimizer.step()
        self._total += errors.detach().sum()

    def _check(self, on_cpu: PairTensors) -> None:
        def loss(batch: Array, device: str) -> Tensor:
            chosen, no_noise = torch.as_tensor(batch, device=device), torch.ones(1, 1, device=device)
            data, time = on_cpu if device == "cpu" else self._data, int(self._longest[batch].max())
            return data.squared_errors(self._network, chosen, time, no_noise, 0).mean()

        rows = np.arange(len(on_cpu.pairs))
        check_against_cpu(self._network, self._device, rows, self._settings.batch_size, loss)

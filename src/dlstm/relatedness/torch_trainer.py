"""Training with torch: any encoder on the CPU, and every encoder on CUDA."""

from collections.abc import Iterable

import torch

from dlstm.relatedness.checkpoint import Checkpoint
from dlstm.relatedness.dataset import Dataset, Schedule
from dlstm.relatedness.network import Network, pad, similarity
from dlstm.support.arrays import Array
from dlstm.support.params import TrainingSettings


def make_optimizer(parameters: Iterable[torch.Tensor], settings: TrainingSettings) -> torch.optim.Optimizer:
    if settings.optimizer == "adam":
        return torch.optim.Adam(parameters, settings.learning_rate, eps=settings.epsilon)
    return torch.optim.Adadelta(parameters, settings.learning_rate, settings.rho, settings.epsilon)


class TorchTrainer:
    def __init__(self, start: Checkpoint, data: Dataset, settings: TrainingSettings, device: str) -> None:
        torch.manual_seed(start.seeds[0])  # for an encoder that draws noise of its own
        self._data, self._settings, self._device = data, settings, device
        self._network = Network(start).to(device)
        self._parameters = [part for part in self._network.parameters() if part.requires_grad]
        self._optimizer = make_optimizer(self._parameters, settings)
        self._vectors = self._tensor(data.sentences.vectors)

    @property
    def weights(self) -> Array:
        return self._network.encoder.to_array()

    def run_epoch(self, schedule: Schedule) -> float:
        noise, total = self._tensor(schedule.noise), torch.zeros((), device=self._device)
        for batch, shift in schedule.batches(self._settings.batch_size):
            words, mask, lengths = map(
                self._tensor, pad(self._data.sentences, self._data.pairs[batch].ravel())
            )
            encoded = self._network(self._vectors[words] * noise[(words + shift) % len(noise)], mask, lengths)
            errors = (similarity(encoded[0::2], encoded[1::2]) - self._tensor(self._data.targets[batch])) ** 2
            self._step(errors.mean())
            total += errors.detach().sum()
        return total.item() / len(schedule.order)

    def _step(self, loss: torch.Tensor) -> None:
        self._optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self._parameters, self._settings.clip_norm)
        if decay := self._settings.learning_rate * self._settings.weight_decay:
            for matrix in (part for part in self._parameters if part.ndim > 1):  # not the biases
                matrix.detach().mul_(1 - decay)
        self._optimizer.step()

    def _tensor(self, array: Array) -> torch.Tensor:
        return torch.as_tensor(array, device=self._device)

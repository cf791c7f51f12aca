"""Training with torch: all seeds as one batched model. This is what runs on CUDA."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch

from dlstm.common.tensors import Array
from dlstm.relatedness.dataset import Dataset
from dlstm.relatedness.network import StackedDLSTM, pad, similarity
from dlstm.relatedness.schedule import Schedule
from dlstm.relatedness.settings import TrainingSettings


def make_optimizer(parameters: Iterable[torch.Tensor], settings: TrainingSettings) -> torch.optim.Optimizer:
    if settings.optimizer == "adam":
        return torch.optim.Adam(parameters, settings.learning_rate, eps=settings.epsilon)
    return torch.optim.Adadelta(parameters, settings.learning_rate, settings.rho, settings.epsilon)


class TorchTrainer:
    def __init__(
        self, weights: Array, alpha: float, data: Dataset, settings: TrainingSettings, device: str
    ) -> None:
        self._data, self._settings, self._device = data, settings, device
        self._model = StackedDLSTM(weights, alpha).to(device)
        self._optimizer = make_optimizer(self._model.parameters(), settings)
        self._vectors = self._tensor(data.sentences.vectors)

    @property
    def weights(self) -> Array:
        return self._model.weights.detach().cpu().numpy()

    def run_epoch(self, schedules: Sequence[Schedule]) -> Array:
        orders, noise, shifts = (np.stack(part) for part in zip(*schedules, strict=True))
        noise_rows, word_shifts = self._tensor(noise), self._tensor(shifts)
        models = torch.arange(len(schedules), device=self._device)[:, None, None]
        total = torch.zeros(len(schedules), device=self._device)
        for number, start in enumerate(range(0, orders.shape[1], self._settings.batch_size)):
            batch = orders[:, start : start + self._settings.batch_size]  # (models, pairs)
            chosen = self._data.pairs[batch].reshape(len(batch), -1)
            words, mask, lengths = map(self._tensor, pad(self._data.sentences, chosen))
            kept = noise_rows[models, (words + word_shifts[:, number, None, None]) % noise.shape[1]]
            encoded = self._model(self._vectors[words] * kept, mask, lengths)
            errors = (
                similarity(encoded[:, 0::2], encoded[:, 1::2]) - self._tensor(self._data.targets[batch])
            ) ** 2
            self._step(errors.mean(1).sum())
            total += errors.detach().sum(1)
        return np.asarray(total.cpu() / orders.shape[1])

    def _step(self, loss: torch.Tensor) -> None:
        weights, settings = self._model.weights, self._settings
        (gradient,) = torch.autograd.grad(loss, weights)
        norms = gradient.norm(dim=(1, 2), keepdim=True)  # each model is clipped on its own
        weights.grad = gradient * (settings.clip_norm / (norms + 1e-6)).clamp(max=1)
        with torch.no_grad():
            weights[:, :-1] *= 1 - settings.learning_rate * settings.weight_decay  # not the biases
        self._optimizer.step()

    def _tensor(self, array: Array) -> torch.Tensor:
        return torch.as_tensor(array, device=self._device)

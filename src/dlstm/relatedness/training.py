"""The training loop: every seed of one α, with the epoch chosen on development data."""

import logging
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from dlstm.common.correlation import pearson
from dlstm.common.device import choose_device
from dlstm.common.errors import DlstmError
from dlstm.common.tensors import Array
from dlstm.relatedness.dataset import Dataset
from dlstm.relatedness.kernel import predict
from dlstm.relatedness.kernel_trainer import KernelTrainer
from dlstm.relatedness.schedule import Schedule, draw_schedule
from dlstm.relatedness.settings import Device, TrainingSettings
from dlstm.relatedness.torch_trainer import TorchTrainer
from dlstm.relatedness.weights import Checkpoint, Run

log = logging.getLogger(__name__)


class Trainer(Protocol):
    @property
    def weights(self) -> Array: ...

    def run_epoch(self, schedules: Sequence[Schedule]) -> Array:
        """Train each model on its schedule, and return their mean losses."""


def train(
    checkpoint: Checkpoint,
    data: Dataset,
    dev: Dataset,
    settings: TrainingSettings,
    device: Device,
    keep_best: bool = True,
) -> Run:
    """Train each seed's model further. Keep its best epoch on `dev`, or else the last."""
    start, alpha, seeds = checkpoint.weights, checkpoint.alpha, checkpoint.seeds
    trainer: Trainer
    if choose_device(device) == "cpu":
        trainer = KernelTrainer(start, alpha, data, settings)
    else:
        trainer = TorchTrainer(start, alpha, data, settings, "cuda")
    randoms = [np.random.default_rng([seed, 1]) for seed in seeds]  # not the stream of the initial weights
    losses, scores = np.zeros((2, len(seeds), settings.epochs))
    kept, kept_epochs, average = start.copy(), [0] * len(seeds), start
    for epoch in range(settings.epochs):
        with np.errstate(over="ignore", invalid="ignore"):  # reported below, in plain words
            losses[:, epoch] = trainer.run_epoch(
                [draw_schedule(random, data, settings) for random in randoms]
            )
            memory = min(settings.averaging, epoch / (epoch + 1))  # a plain mean until it is long enough
            average = memory * average + (1 - memory) * trainer.weights
        for model, seed in enumerate(seeds):
            predicted = predict(average[model], dev.sentences, alpha, dev.pairs)
            if not all(np.isfinite(values).all() for values in (losses[model], average[model], predicted)):
                raise DlstmError(
                    f"Training diverged (NaN) in epoch {epoch + 1}, with alpha {alpha} and seed {seed}. Lower "
                    f"learning_rate (now {settings.learning_rate:g}) or clip_norm "
                    f"(now {settings.clip_norm:g}) in params.yaml."
                )
            scores[model, epoch] = pearson(predicted, dev.targets)
            if not keep_best or scores[model, : epoch + 1].argmax() == epoch:
                kept[model], kept_epochs[model] = average[model], epoch + 1
        if (epoch + 1) % 10 == 0 or epoch + 1 == settings.epochs:
            log.info(
                "epoch %d/%d: loss %.4f, dev Pearson %.4f",
                epoch + 1,
                settings.epochs,
                losses[:, epoch].mean(),
                scores[:, epoch].mean(),
            )
    return Run(Checkpoint(kept, alpha, list(seeds), kept_epochs), losses, scores)

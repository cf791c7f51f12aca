"""The training loop: every seed of one α, with the epoch chosen on development data."""

import logging
from dataclasses import replace
from typing import Protocol

import numpy as np

from dlstm.metrics.scores import pearson, spearman
from dlstm.metrics.settings import Metric
from dlstm.siamese.checkpoint import LSTM, Checkpoint, Run
from dlstm.siamese.dataset import Dataset, Schedule, draw_schedule
from dlstm.siamese.kernel import KernelTrainer
from dlstm.siamese.scoring import predict
from dlstm.siamese.settings import TrainingSettings
from dlstm.support.arrays import Array
from dlstm.support.device import small_network_device
from dlstm.support.errors import DlstmError
from dlstm.support.settings import Device

log = logging.getLogger(__name__)


class Trainer(Protocol):
    """Of one seed's model."""

    @property
    def weights(self) -> Array: ...

    def run_epoch(self, schedule: Schedule) -> float:
        """Returns the mean loss."""


def train(
    start: Checkpoint,
    data: Dataset,
    dev: Dataset,
    settings: TrainingSettings,
    device: Device,
    metric: Metric | None = "pearson",
) -> Run:
    """Train each seed's model further. Keep its best epoch on `dev` by this metric, or without one the last."""
    run = _train_all(start, data, dev, settings, device, metric)
    return replace(run, checkpoint=run.checkpoint.for_plain_vectors(start.input_scale))


def pretrain(
    start: Checkpoint, data: Dataset, dev: Dataset, settings: TrainingSettings, device: Device
) -> Checkpoint:
    """The last epoch is kept. There are no pairs only where `starts` does not list pretrained."""
    if not len(data.pairs):
        return start
    return replace(
        _train_all(start, data, dev, settings, device, None).checkpoint, input_scale=start.input_scale
    )


def _train_all(
    start: Checkpoint,
    data: Dataset,
    dev: Dataset,
    settings: TrainingSettings,
    device: Device,
    metric: Metric | None,
) -> Run:
    """The trainers read the vectors as they are given, so they are scaled here."""
    data, dev = data.scaled(start.input_scale), dev.scaled(start.input_scale)
    start = replace(start, device=small_network_device(device), input_scale=1.0)
    return Run.joined(
        [_train_one(start.only(index), data, dev, settings, metric) for index in range(len(start.seeds))]
    )


def make_trainer(start: Checkpoint, data: Dataset, settings: TrainingSettings) -> Trainer:
    if (start.encoder, start.device) == (LSTM, "cpu"):
        return KernelTrainer(start, data, settings)
    from dlstm.siamese.torch_trainer import TorchTrainer

    return TorchTrainer(start, data, settings, start.device)


@np.errstate(over="ignore", invalid="ignore")  # reported below, in plain words
def _train_one(
    start: Checkpoint, data: Dataset, dev: Dataset, settings: TrainingSettings, metric: Metric | None
) -> Run:
    (seed,), trainer = start.seeds, make_trainer(start, data, settings)
    random = np.random.default_rng([seed, 1])  # not the stream of the initial weights
    losses, pearsons, scores = [], [], []
    kept = average = start.weights[0]
    for epoch in range(1, settings.epochs + 1):
        losses.append(trainer.run_epoch(draw_schedule(random, data, settings)))
        memory = min(settings.averaging, (epoch - 1) / epoch)  # a plain mean until it is long enough
        average = memory * average + (1 - memory) * trainer.weights
        (predicted,) = predict(replace(start, weights=average[None]), dev)
        if not all(np.isfinite(values).all() for values in (losses[-1], average, predicted)):
            raise DlstmError(
                f"Training diverged (NaN) in epoch {epoch}, with alpha {start.alpha} and seed {seed}. Lower "
                f"learning_rate (now {settings.learning_rate:g}) or clip_norm "
                f"(now {settings.clip_norm:g}) in params.yaml."
            )
        pearsons.append(float(pearson(predicted, dev.targets)))
        scores.append(float(spearman(predicted, dev.targets)) if metric == "spearman" else pearsons[-1])
        if not metric or np.argmax(scores) == epoch - 1:
            kept, kept_epoch = average, epoch
        if epoch % 10 == 0 or epoch == settings.epochs:
            log.info(
                "seed %d, epoch %d/%d: loss %.4f, dev Pearson %.4f",
                *(seed, epoch, settings.epochs, losses[-1], pearsons[-1]),
            )
    checkpoint = replace(start, weights=kept[None], epochs=[kept_epoch])
    return Run(
        checkpoint,
        np.array([losses]),
        np.array([pearsons]),
        np.array([scores]) if metric == "spearman" else None,
    )

"""Train a small network whose scores have bounds, with torch."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar

import numpy as np
import torch
from torch import Tensor

from dlstm.support.arrays import Array

if TYPE_CHECKING:
    from dlstm.lab.training.settings import AlignmentNetworkSettings, PointsNetworkSettings

WARMUP = 0.1  # the share of the steps over which the learning rate rises

Batch = TypeVar("Batch")


def tensor(array: Array) -> Tensor:
    return torch.from_numpy(array.astype(np.float32, copy=False))


def rise_and_fall(
    optimizer: torch.optim.Optimizer, steps: int, warmup: float
) -> torch.optim.lr_scheduler.LambdaLR:
    """The learning rate rises over the `warmup` share of the steps, and then falls to 0."""
    return torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / max(warmup * steps, 1), 1) * (1 - step / steps)
    )


def train_network(
    start: Mapping[str, Array],
    batches: Sequence[Batch],
    predict: Callable[[Mapping[str, Tensor], Batch], tuple[Tensor, Array]],
    settings: AlignmentNetworkSettings | PointsNetworkSettings,
    averages: bool,
) -> dict[str, Array]:
    """`predict` gives a batch's scores, and their bounds, (pairs, 2). A score within those costs nothing.

    The steps' noise is taken out by a moving average of the weights, or else by a falling learning rate.
    """
    weights = {name: tensor(own).clone().requires_grad_() for name, own in start.items()}
    average = {name: own.detach().clone() for name, own in weights.items()}
    optimizer = torch.optim.AdamW(
        weights.values(), settings.learning_rate, weight_decay=settings.weight_decay
    )
    schedule = None if averages else rise_and_fall(optimizer, len(batches), WARMUP)
    for step, batch in enumerate(batches, 1):
        predicted, bounds = predict(weights, batch)
        errors = predicted - predicted.detach().clip(*tensor(bounds).T)
        optimizer.zero_grad()
        (errors**2).sum().backward()  # a sum, so that a pair counts alike in batches of any size
        optimizer.step()
        if schedule:
            schedule.step()
        else:
            for name, own in weights.items():  # over the last fifth or so of the steps
                average[name].lerp_(own.detach(), min(5 / step, 1.0))
    return {name: own.detach().numpy() for name, own in (average if averages else weights).items()}

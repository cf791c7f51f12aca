"""The loop that fine-tunes a pretrained encoder and its new heads."""

import logging
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from dlstm.lab.training.networks import rise_and_fall
from dlstm.learning.gpu import check_against_cpu, send, training_on
from dlstm.support.arrays import Array
from dlstm.support.errors import DlstmError

log = logging.getLogger(__name__)


class Recipe(NamedTuple):
    epochs: int
    batch_size: int
    learning_rate: float  # AdamW's. It rises over the `warmup` share of the steps, and then falls to 0
    head_learning_rate: float
    warmup: float
    entailment_weight: float  # of the cross-entropy, against 1 for the squared error
    clip_norm: float | None = None  # of the encoder's gradient
    bfloat16: bool = False


def fine_tune(
    encoder: nn.Module,
    heads: nn.Module,
    outputs: Callable[[Array, str, bool], tuple[Tensor, Tensor | None]],
    gold: tuple[Array, Array],
    draw_batches: Callable[[], Iterable[Array]],
    recipe: Recipe,
    device: str,
) -> None:
    """`outputs(batch, device, bfloat16)` gives scores and any logits, and `gold` has each pair's target and class.

    `draw_batches` gives the pairs' indices for one epoch.
    """
    targets, classes = gold[0].astype(np.float32), gold[1]

    def loss(batch: Array, device: str, bfloat16: bool = False) -> Tensor:
        scores, logits = outputs(batch, device, bfloat16)
        squared_error = nn.functional.mse_loss(scores, send(targets[batch], device))
        if logits is None:
            return squared_error
        cross_entropy = nn.functional.cross_entropy(logits, send(classes[batch], device))
        return squared_error + recipe.entailment_weight * cross_entropy

    with training_on(device):
        whole = nn.ModuleList([encoder, heads]).to(device)
        check_against_cpu(whole, device, np.arange(len(targets)), recipe.batch_size, loss)
        trained = [weight for weight in encoder.parameters() if weight.requires_grad]
        groups = [
            {"params": trained, "lr": recipe.learning_rate},
            {"params": list(heads.parameters()), "lr": recipe.head_learning_rate},
        ]
        optimizer, steps = torch.optim.AdamW(groups, fused=True), -(-len(targets) // recipe.batch_size)
        schedule = rise_and_fall(optimizer, recipe.epochs * steps, recipe.warmup)
        for epoch in range(1, recipe.epochs + 1):
            total = torch.zeros((), device=device)
            for batch in draw_batches():
                mean = loss(batch, device, recipe.bfloat16)
                optimizer.zero_grad()
                mean.backward()
                if recipe.clip_norm:
                    nn.utils.clip_grad_norm_(trained, recipe.clip_norm)
                optimizer.step()
                schedule.step()
                total += mean.detach() * len(batch)
            if not total.isfinite():
                raise DlstmError(
                    f"Training diverged (NaN) in epoch {epoch}. Lower this stage's learning_rate in params.yaml "
                    f"(now {recipe.learning_rate:g})."
                )
            log.info("epoch %d/%d: loss %.4f", epoch, recipe.epochs, total.item() / len(targets))

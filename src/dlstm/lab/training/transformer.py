"""Fine-tune the masked encoder."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor

from dlstm.lab.training.fine_tuning import Recipe, fine_tune
from dlstm.learning.gpu import send
from dlstm.models.masked import MaskedEncoder
from dlstm.support.arrays import Array
from dlstm.text.batches import indexed
from dlstm.text.pairs import Pair, targets_of, texts_of
from dlstm.text.sentence import Sentence

if TYPE_CHECKING:
    from dlstm.lab.training.settings import FineTuningSettings


def fit_masked(
    encoder: Path,
    alpha: float,
    seed: int,
    pairs: Sequence[Pair],
    parses: Mapping[str, Sentence],
    score_range: tuple[float, float],
    settings: FineTuningSettings,
    device: str,
) -> MaskedEncoder:
    """The model after the last epoch, where the learning rate has fallen to 0."""
    torch.manual_seed(seed)
    names, classes = np.unique([str(pair.entailment) for pair in pairs], return_inverse=True)
    network = MaskedEncoder(encoder, alpha, settings.pooling, len(names)).train()
    # These are half of the weights, and few of them are seen.
    network.encoder.get_input_embeddings().requires_grad_(False)
    network.encoder.train(settings.encoder_dropout)
    sentences, indices = indexed(texts_of(pairs))
    pieces = network.pieces([parses[text] for text in sentences])

    def outputs(batch: Array, device: str, bfloat16: bool) -> tuple[Tensor, Tensor]:
        distinct, places = np.unique(indices[batch].ravel(), return_inverse=True)
        with torch.autocast(device, torch.bfloat16, enabled=bfloat16):
            vectors = network.encode([pieces[index] for index in distinct])
        return network.forward(vectors[send(places.reshape(-1, 2), device)])

    def draw_batches() -> list[Array]:
        return [batch.numpy() for batch in torch.randperm(len(pairs)).split(settings.batch_size)]

    recipe = Recipe(
        settings.epochs,
        settings.batch_size,
        settings.learning_rate,
        settings.head_learning_rate,
        settings.warmup,
        settings.entailment_weight,
        bfloat16=settings.bfloat16 == "auto" and _has_bfloat16(device),
    )
    gold = targets_of(pairs, score_range), classes
    fine_tune(network.encoder, network.heads, outputs, gold, draw_batches, recipe, device)
    return network


def _has_bfloat16(device: str) -> bool:
    """In hardware: emulated, it is slower than float32."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return (processors := Path("/proc/cpuinfo")).is_file() and "avx512_bf16" in processors.read_text()

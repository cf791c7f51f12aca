"""Training of the alignment network, with torch."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from dlstm.corpora.pairs import Pair, targets_of, texts_of
from dlstm.general.block import Block, Side
from dlstm.general.edits import score_bounds
from dlstm.general.model import Relatedness
from dlstm.general.network import relatedness, shapes
from dlstm.general.words import Language
from dlstm.support.arrays import Array
from dlstm.support.params import (
    AlignmentNetworkSettings,
)

CELLS = 8000  # in a batch: about 50 short pairs
SHUFFLES = 2  # ways to cut the pairs into batches


def train_network(
    block: Block,
    pairs: Array,
    extras: Array,
    bounds: Array,
    settings: AlignmentNetworkSettings,
    seed: int,
    start: dict[str, Array] | None = None,
) -> dict[str, Array]:
    """A moving average of the weights. A prediction within its `bounds`, (pairs, 2), costs nothing."""
    random = np.random.default_rng(seed)
    torch.manual_seed(seed)
    initial = {
        name: random.normal(0, 0.3 if name == "meaning" else shape[0] ** -0.5, shape)
        for name, shape in shapes(block.directions.shape[1], settings.hidden_size, extras.shape[1]).items()
    }
    weights = {name: _tensor(own).clone().requires_grad_() for name, own in (start or initial).items()}
    average = {name: own.detach().clone() for name, own in weights.items()}
    optimizer = torch.optim.AdamW(
        weights.values(), settings.learning_rate, weight_decay=settings.weight_decay
    )
    cuts = [_batches(block, pairs, random.permutation(len(pairs))) for _ in range(SHUFFLES)]
    step = 0
    for epoch in range(settings.epochs):
        batches = cuts[epoch % SHUFFLES]
        for number in random.permutation(len(batches)):
            batch, features = batches[number]
            first, second = (
                Side(own, _tensor(block.directions[rows]), _tensor(block.lengths[rows]))
                for own, rows in zip(features, map(block.padded_rows, pairs[batch].T), strict=True)
            )
            predicted = relatedness(
                torch,
                weights,
                first,
                second,
                _tensor(extras[batch]),
                lambda values: torch.nn.functional.dropout(values, settings.dropout),
            )
            low, high = _tensor(bounds[batch]).T
            errors = predicted - predicted.detach().clip(low, high)
            optimizer.zero_grad()
            (errors**2).sum().backward()  # a sum, so that a pair counts alike in batches of any size
            optimizer.step()
            step += 1
            for name, own in weights.items():  # over the last fifth or so of the steps
                average[name].lerp_(own.detach(), min(5 / step, 1.0))
    return {name: own.numpy() for name, own in average.items()}


def _batches(block: Block, pairs: Array, order: Array) -> list[tuple[Array, Sequence[torch.Tensor]]]:
    """The words' vectors are left out: they would take 30 kB for each pair."""
    return [
        (order[batch], [_tensor(side.features) for side in sides])
        for batch, *sides in block.aligned(pairs[order], CELLS)
    ]


def _tensor(array: Array) -> torch.Tensor:
    return torch.from_numpy(array.astype(np.float32, copy=False))


def refit(
    model: Relatedness,
    pairs: Sequence[Pair],
    score_range: tuple[float, float],
    settings: AlignmentNetworkSettings,
    seed: int,
) -> Relatedness:
    block, indices = Block.of_pairs(model.language, texts_of(pairs))
    targets = targets_of(pairs, score_range)
    weights = train_network(
        block,
        indices,
        np.empty((len(pairs), 0)),
        np.column_stack([targets] * 2),
        settings,
        seed,
        model.weights,
    )
    return replace(model, weights=weights)


def fit_network(
    language: Language,
    real: Sequence[Pair],
    edits: Sequence[Pair],
    extras: Array | None,
    settings: AlignmentNetworkSettings,
    seed: int,
) -> dict[str, Array]:
    """`extras` has the real pairs' rows first."""
    pairs = [*real, *edits]
    bounds = score_bounds(real, edits)
    extras = np.empty((len(pairs), 0)) if extras is None else extras
    return train_network(*Block.of_pairs(language, texts_of(pairs)), extras, bounds, settings, seed)

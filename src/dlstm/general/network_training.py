"""Training of the alignment network, with torch."""

import functools
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor

from dlstm.corpora.pairs import Pair, texts_of
from dlstm.general.block import Block, Side
from dlstm.general.network import relatedness, shapes
from dlstm.general.words import Language
from dlstm.learning.network_training import tensor, train_network
from dlstm.support.arrays import Array
from dlstm.support.params import AlignmentNetworkSettings

CELLS = 8000  # in a batch: about 50 short pairs
SHUFFLES = 2  # ways to cut the pairs into batches

Batch = tuple[Array, Sequence[Tensor]]  # indices of pairs, and the features of each side's words


def fit_network(
    language: Language,
    pairs: Sequence[Pair],
    bounds: Array,
    settings: AlignmentNetworkSettings,
    seed: int,
    start: Mapping[str, Array] | None = None,
) -> dict[str, Array]:
    """`bounds` has the least and the most that each pair should score, from 0 to 1."""
    block, indices = Block.of_pairs(language, texts_of(pairs))
    random = np.random.default_rng(seed)
    torch.manual_seed(seed)
    initial = {
        name: random.normal(0, 0.3 if name == "meaning" else shape[0] ** -0.5, shape)
        for name, shape in shapes(block.directions.shape[1], settings.hidden_size, 0).items()
    }
    cuts = [_batches(block, indices, random.permutation(len(pairs))) for _ in range(SHUFFLES)]
    epochs = (cuts[epoch % SHUFFLES] for epoch in range(settings.epochs))
    batches = [cut[number] for cut in epochs for number in random.permutation(len(cut))]
    dropout = functools.partial(torch.nn.functional.dropout, p=settings.dropout)

    def predict(weights: Mapping[str, Tensor], batch: Batch) -> tuple[Tensor, Array]:
        chosen, features = batch
        first, second = (
            Side(own, tensor(block.directions[rows]), tensor(block.lengths[rows]))
            for own, rows in zip(features, map(block.padded_rows, indices[chosen].T), strict=True)
        )
        return relatedness(torch, weights, first, second, torch.empty(len(chosen), 0), dropout), bounds[
            chosen
        ]

    return train_network(start or initial, batches, predict, settings, averages=True)


def _batches(block: Block, pairs: Array, order: Array) -> list[Batch]:
    """The words' vectors are left out: they would take 30 kB for each pair."""
    return [
        (order[batch], [tensor(side.features) for side in sides])
        for batch, *sides in block.aligned(pairs[order], CELLS)
    ]

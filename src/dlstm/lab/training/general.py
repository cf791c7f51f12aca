"""Fit the two networks of `general`."""

import functools
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor

from dlstm.lab.corpora.general import joined, scored
from dlstm.lab.training.edits import score_bounds, with_scores
from dlstm.lab.training.networks import tensor, train_network
from dlstm.lab.training.settings import AlignmentNetworkSettings
from dlstm.models.general.block import Block, Side
from dlstm.models.general.model import Relatedness
from dlstm.models.general.network import NumpyLstm, relatedness, shapes
from dlstm.models.language.words import Language
from dlstm.siamese.dataset import Dataset, Sentences
from dlstm.siamese.recipe import Recipe
from dlstm.siamese.settings import TunedSettings
from dlstm.support.arrays import Array
from dlstm.text.pairs import Corpora, Pair, targets_of, texts_of

LSTM_STEP = 3  # the LSTM takes an edited pair's bound for its score, so it learns from only a part of them
CELLS = 8000  # in a batch: about 50 short pairs
SHUFFLES = 2  # ways to cut the pairs into batches

Batch = tuple[Array, Sequence[Tensor]]  # indices of pairs, and the features of each side's words


def fit_general(
    language: Language,
    train: Corpora,
    dev: Corpora,
    edits: Sequence[Pair],
    *,
    lstm: TunedSettings,
    network: AlignmentNetworkSettings,
    shares: tuple[float, float],
    seed: int,
) -> tuple[Relatedness, Relatedness]:
    """A fit to the training pairs, which the development pairs can measure, and one to both.

    `shares` are those of the LSTM and of the cosine in the score.
    """
    edits = with_scores(edits)
    splits = {"train": [*scored(train), *edits[::LSTM_STEP]], "dev": scored(dev)}
    data = {split: _dataset(language, pairs) for split, pairs in splits.items()}
    tuned = Recipe(settings=lstm).fit(data, [seed], "cpu")
    trained = NumpyLstm(tuned.run.checkpoint.weights[0], lstm.alpha, tuned.calibrations[0])

    def fit(corpora: Corpora) -> Relatedness:
        real = scored(corpora)
        weights = fit_network(language, [*real, *edits], score_bounds(real, edits), network, seed)
        return Relatedness(language, weights, trained, *shares)

    return fit(train), fit(joined(train, dev))


def _dataset(language: Language, pairs: Sequence[Pair]) -> Dataset:
    block, indices = Block.of_pairs(language, texts_of(pairs))
    sentences = Sentences(block.vectors.astype(np.float32), block.rows, block.rows > 0, block.starts)
    return Dataset(sentences, indices, targets_of(pairs).astype(np.float32))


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
        scores = relatedness(torch, weights, first, second, torch.empty(len(chosen), 0), dropout)
        return scores, bounds[chosen]

    return train_network(start or initial, batches, predict, settings, averages=True)


def _batches(block: Block, pairs: Array, order: Array) -> list[Batch]:
    """The words' vectors are left out: they would take 30 kB for each pair."""
    return [
        (order[batch], [tensor(side.features) for side in sides])
        for batch, *sides in block.aligned(pairs[order], CELLS)
    ]

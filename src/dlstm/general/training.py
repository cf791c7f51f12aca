"""Fit the two networks of `general`."""

from collections.abc import Sequence

import numpy as np

from dlstm.corpora.general import joined, scored
from dlstm.corpora.pairs import Corpora, Pair, targets_of, texts_of
from dlstm.general.block import Block
from dlstm.general.edits import score_bounds, with_scores
from dlstm.general.model import Relatedness
from dlstm.general.network import NumpyLstm
from dlstm.general.network_training import fit_network
from dlstm.general.words import Language
from dlstm.siamese.dataset import Dataset, Sentences
from dlstm.siamese.recipe import Recipe
from dlstm.support.params import AlignmentNetworkSettings, TunedSettings

LSTM_STEP = 3  # the LSTM takes an edited pair's bound for its score, so it learns from only a part of them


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

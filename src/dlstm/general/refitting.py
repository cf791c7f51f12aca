"""Fit a trained `general` to other pairs: its alignment network, and its labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dlstm.corpora.pairs import Pair
from dlstm.general.block import Block
from dlstm.general.corpora import targets_of, texts_of
from dlstm.general.entailment import Labeller
from dlstm.general.model import Relatedness, contrasts
from dlstm.general.network_training import train_network
from dlstm.support.params import AlignmentNetworkSettings, GeneralEntailmentSettings, RefitSettings


def refit(
    model: Relatedness,
    pairs: Sequence[Pair],
    score_range: tuple[float, float],
    settings: RefitSettings,
    seed: int,
) -> Relatedness:
    block, indices = Block.of_pairs(model.language, texts_of(pairs))
    targets = targets_of(pairs, score_range)
    network = AlignmentNetworkSettings(epochs=settings.epochs, learning_rate=settings.learning_rate)
    weights = train_network(
        block,
        indices,
        np.empty((len(pairs), 0)),
        np.column_stack([targets] * 2),
        network,
        seed,
        model.weights,
    )
    return replace(model, weights=weights)


def fit_labeller(
    model: Relatedness,
    pairs: Sequence[Pair],
    settings: GeneralEntailmentSettings,
    seed: int,
    further: Sequence[Pair] = (),
) -> Labeller:
    own, others = (
        list(
            zip(
                contrasts(model.language, texts_of(some)),
                (str(pair.entailment) for pair in some),
                strict=True,
            )
        )
        for some in (pairs, further)
    )
    return Labeller.fit(own, model.evidence(texts_of(pairs)), others, settings, seed)

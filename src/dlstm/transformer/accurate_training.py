"""Fit the head of `accurate`, and the cosine that a contradiction needs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from dlstm.corpora.general import LABELLED, OTHER_DEV, SCORED, scored
from dlstm.corpora.pairs import (
    Corpora,
    gold_labels,
    gold_scores,
    texts_of,
)
from dlstm.general.model import Relatedness
from dlstm.general.network_training import fit_network
from dlstm.metrics.scores import pearson
from dlstm.support.arrays import Array
from dlstm.support.params import AccurateSettings
from dlstm.transformer import accurate

COSINES = np.arange(0, 20) / 20

Signalled = tuple[Corpora, Mapping[str, Array]]  # the pairs, and the transformers' signals for them


def choose_cosine(corpora: Sequence[tuple[Array, Array]]) -> float:
    """The threshold with the best mean accuracy over these corpora's signals and labels."""
    accuracies = [
        np.mean([np.mean(gold == accurate.labels(signals, cosine)) for signals, gold in corpora])
        for cosine in COSINES
    ]
    return float(COSINES[np.argmax(accuracies)])


def fit_accurate(
    general: Relatedness, train: Signalled, edits: Signalled, dev: Signalled, settings: AccurateSettings
) -> tuple[Relatedness, float, dict[str, float]]:
    """The model, the cosine that a contradiction needs, and figures as `fit_general` gives them."""

    def fit(*splits: Signalled) -> Relatedness:
        real = [pair for corpora, _ in splits for pair in scored(corpora)]
        signals = np.concatenate([*(own[name] for _, own in splits for name in SCORED), edits[1]["edits"]])
        extras = accurate.extras(signals)
        weights = fit_network(
            general.language, real, edits[0]["edits"], extras, settings.network, settings.seed
        )
        return replace(general, weights=weights, lstm_share=settings.lstm_share, cosine_share=0)

    model, (corpora, signals), figures = fit(train), dev, {}
    for name in (*SCORED, *OTHER_DEV):
        predicted = model.evidence(texts_of(corpora[name]), accurate.extras(signals[name]))[:, 0]
        figures[f"{name}_pearson"] = float(pearson(predicted, gold_scores(corpora[name])))
    cosine = choose_cosine([(signals[name], gold_labels(corpora[name])) for name in LABELLED])
    return fit(train, dev), cosine, figures

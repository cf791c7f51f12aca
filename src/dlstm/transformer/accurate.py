"""`accurate`: the alignment network with two transformers' signals as further inputs, and the NLI model's labels.

Signals are (pairs, 7), as `signals` gives them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from pydantic import BaseModel

from dlstm.corpora.general import SCORED, scored
from dlstm.corpora.pairs import (
    CONTRADICTION,
    LABELS,
    NEUTRAL,
    Corpora,
    Texts,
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
from dlstm.transformer.frozen import NliModel, SentenceEncoder

SETUP = "accurate.json"
COSINES = np.arange(0, 20) / 20

Signalled = tuple[Corpora, Mapping[str, Array]]  # the pairs, and the transformers' signals for them


class Setup(BaseModel):
    encoder: str
    nli: str
    contradiction_cosine: float
    language: dict[str, str]  # the checksums of the files that it shares with `general`


def extras(signals: Array) -> Array:
    """The network's further inputs: near ±1, and the same in either order."""
    cosine, forth, back = np.split(signals.astype(float), [1, 4], axis=1)
    low, high = np.minimum(forth, back), np.maximum(forth, back)
    return np.hstack(
        [6 * cosine - 4, 4 * cosine**3 - 2, low / 2 + 1.5, high / 2 + 1.5, np.exp(low), np.exp(high)]
    )


def labels(signals: Array, contradiction_cosine: float) -> list[str]:
    """To an NLI model, sentences about different things contradict each other. To SICK they are neutral."""
    verdicts = np.array(LABELS)[signals[:, 1:4].argmax(1)]
    return list(
        map(
            str,
            np.where((verdicts == CONTRADICTION) & (signals[:, 0] < contradiction_cosine), NEUTRAL, verdicts),
        )
    )


def judge(head: Relatedness, setup: Setup, texts: Texts, signals: Array) -> tuple[Array, list[str]]:
    """Relatedness within [0, 1], and labels."""
    return head.evidence(texts, extras(signals))[:, 0], labels(signals, setup.contradiction_cosine)


def choose_cosine(corpora: Sequence[tuple[Array, Array]]) -> float:
    """The threshold with the best mean accuracy over these corpora's signals and labels."""
    accuracies = [
        np.mean([np.mean(gold == labels(signals, cosine)) for signals, gold in corpora]) for cosine in COSINES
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
    for name in SCORED:
        predicted = model.evidence(texts_of(corpora[name]), accurate.extras(signals[name]))[:, 0]
        figures[f"{name}_pearson"] = float(pearson(predicted, gold_scores(corpora[name])))
    cosine = accurate.choose_cosine(
        [(signals[name], gold_labels(corpora[name])) for name in ("sick", "snli")]
    )
    return fit(train, dev), cosine, figures


def signals(encoder: SentenceEncoder, nli: NliModel, texts: Sequence[tuple[str, str]]) -> Array:
    """(pairs, 7): the cosine, then the log-probabilities from the first sentence to the second, and back."""
    forth, back = np.split(nli.log_probabilities([*texts, *((second, first) for first, second in texts)]), 2)
    return np.column_stack([encoder.cosines(texts), forth, back])

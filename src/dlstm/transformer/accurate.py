"""`accurate`: the alignment network with two transformers' signals as further inputs, and the NLI model's labels.

Signals are (pairs, 7), as `dlstm.transformer.signals` gives them.
"""

import numpy as np
from pydantic import BaseModel

from dlstm.corpora.pairs import (
    CONTRADICTION,
    LABELS,
    NEUTRAL,
    Texts,
)
from dlstm.general.model import Relatedness
from dlstm.support.arrays import Array

SETUP = "accurate.json"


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

"""What two pretrained transformers say of a pair, as they come: an encoder's cosine and an NLI model's verdict."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from dlstm.corpora.pairs import CONTRADICTION, LABELS, NEUTRAL, Texts
from dlstm.learning.batches import indexed
from dlstm.support.arrays import Array
from dlstm.transformer.hub import read_config
from dlstm.transformer.quantised import QuantisedEncoder, QuantisedJudge
from dlstm.transformer.runtime import can_run

log = logging.getLogger(__name__)


class Encoder(Protocol):
    def vectors(self, texts: Sequence[str]) -> Array:
        """The mean state, at length 1."""


class Judge(Protocol):
    def log_probabilities(self, texts: Texts) -> Array:
        """(pairs, LABELS)."""


def load_sentence_encoder(name: str | Path, device: str) -> Encoder:
    if _needs_torch(name, device):
        from dlstm.transformer.frozen import SentenceEncoder

        return SentenceEncoder(name, device)
    return QuantisedEncoder(name)


def load_judge(name: str | Path, device: str) -> Judge:
    if _needs_torch(name, device):
        from dlstm.transformer.frozen import NliModel

        return NliModel(name, device)
    return QuantisedJudge(name)


def _needs_torch(name: str | Path, device: str) -> bool:
    if device == "cpu" and not can_run(read_config(name)):
        log.info("%s is no plain BERT or RoBERTa, so it runs in torch, which is slower", name)
        return True
    return device != "cpu"


def cosines(encode: Callable[[list[str]], Array], texts: Texts) -> Array:
    """`encode` gives vectors of length 1."""
    sentences, pairs = indexed(texts)
    first, second = encode(sentences)[pairs.T]
    return np.asarray((first * second).sum(1))


def nli_labels(log_probabilities: Array, cosines: Array, contradiction_cosine: float) -> list[str]:
    """To an NLI model, sentences about different things contradict each other. To SICK they are neutral."""
    verdicts = np.array(LABELS)[log_probabilities.argmax(1)]
    is_unrelated = (verdicts == CONTRADICTION) & (cosines < contradiction_cosine)
    return list(map(str, np.where(is_unrelated, NEUTRAL, verdicts)))

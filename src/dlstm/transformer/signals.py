"""What two pretrained transformers say of a pair, as they come: an encoder's cosine and an NLI model's verdict."""

import logging
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path
from typing import Protocol, TypeVar

import numpy as np

from dlstm.corpora.pairs import Texts
from dlstm.support.arrays import Array
from dlstm.transformer.hub import read_config
from dlstm.transformer.quantised import QuantisedEncoder, QuantisedJudge
from dlstm.transformer.runtime import can_run

T = TypeVar("T", bound=Hashable)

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


def cosines(encoder: Encoder, texts: Texts) -> Array:
    distinct, places = _distinct(text for pair in texts for text in pair)
    vectors = encoder.vectors(distinct)[places]
    return np.asarray((vectors[::2] * vectors[1::2]).sum(1))


def signals(encoder: Encoder, judge: Judge, texts: Texts) -> Array:
    """(pairs, 7): the cosine, then the log-probabilities from the first sentence to the second, and back."""
    distinct, places = _distinct([*texts, *((second, first) for first, second in texts)])
    forth, back = np.split(judge.log_probabilities(distinct)[places], 2)
    return np.column_stack([cosines(encoder, texts), forth, back])


def _distinct(items: Iterable[T]) -> tuple[list[T], list[int]]:
    index: dict[T, int] = {}
    places = [index.setdefault(item, len(index)) for item in items]
    return list(index), places

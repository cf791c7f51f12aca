"""The sentence pair, its scores and its labels."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dlstm.support.arrays import Array

SPLITS = ("train", "dev", "test")
Texts = Sequence[tuple[str, str]]
ALL_SPLITS = ("pretrain", *SPLITS)
LABELS = CONTRADICTION, ENTAILMENT, NEUTRAL = "CONTRADICTION", "ENTAILMENT", "NEUTRAL"
SICK_RANGE = (1.0, 5.0)


@dataclass(frozen=True)
class Pair:
    id: str
    first: str
    second: str
    score: float
    entailment: str | None = None


Splits = Mapping[str, Sequence[Pair]]
Corpora = Splits  # by the name of a corpus


def tidy(sentence: str) -> str:
    return " ".join(sentence.split())


def pair_key(first: str, second: str) -> frozenset[str]:
    """Equal for pairs that differ only in order, case, punctuation or spacing."""
    return frozenset(re.sub(r"[\W_]+", "", sentence.casefold()) for sentence in (first, second))


def without_overlap(pairs: Iterable[Pair], held_out: Iterable[Pair]) -> list[Pair]:
    taken = {pair_key(pair.first, pair.second) for pair in held_out}
    return [pair for pair in pairs if pair_key(pair.first, pair.second) not in taken]


def distinct_sentences(pairs: Iterable[Pair]) -> list[str]:
    return list(dict.fromkeys(text for pair in pairs for text in (pair.first, pair.second)))


def gold_scores(pairs: Iterable[Pair]) -> Array:
    return np.array([pair.score for pair in pairs])


def gold_labels(pairs: Iterable[Pair]) -> Array:
    return np.array([pair.entailment for pair in pairs])


def texts_of(pairs: Sequence[Pair]) -> list[tuple[str, str]]:
    return [(pair.first, pair.second) for pair in pairs]


def targets_of(pairs: Iterable[Pair], score_range: Sequence[float] = SICK_RANGE) -> Array:
    """The gold scores within [0, 1]."""
    low, high = score_range
    return (gold_scores(pairs) - low) / (high - low)


def stretched(targets: Array, score_range: Sequence[float] = SICK_RANGE) -> Array:
    """From [0, 1] to the range of the gold scores."""
    low, high = score_range
    return low + (high - low) * targets

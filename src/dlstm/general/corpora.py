"""The prepared pairs of `general` and `accurate`, by corpus."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from dlstm.corpora.pairs import Pair, distinct_sentences, gold_scores, read_pairs
from dlstm.general.edits import Editor
from dlstm.general.words import Language
from dlstm.support.arrays import Array

SCORE_RANGE = LOW, HIGH = 1.0, 5.0
SCORED = ("stsb", "sick")
Corpora = Mapping[str, Sequence[Pair]]


def read_corpora(folder: Path) -> dict[str, list[Pair]]:
    return {file.stem: read_pairs(file) for file in sorted(folder.glob("*.parquet"))}


def texts_of(pairs: Sequence[Pair]) -> list[tuple[str, str]]:
    return [(pair.first, pair.second) for pair in pairs]


def targets_of(pairs: Sequence[Pair], score_range: tuple[float, float] = SCORE_RANGE) -> Array:
    """The gold scores within [0, 1]."""
    low, high = score_range
    return (gold_scores(pairs) - low) / (high - low)


def scored(corpora: Corpora) -> list[Pair]:
    return [pair for name in SCORED for pair in corpora[name]]


def edited_pairs(language: Language, train: Corpora, count: int, seed: int) -> list[Pair]:
    return Editor(language, distinct_sentences(scored(train)), seed).pairs(count)

"""The sentence pair, and the Parquet file in which pairs travel between stages."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from dlstm.support import paths
from dlstm.support.arrays import Array
from dlstm.support.files import atomic, read_json, write_json

SPLITS = ("pretrain", "train", "dev", "test")


@dataclass(frozen=True)
class Pair:
    id: str
    first: str
    second: str
    score: float
    entailment: str | None = None


Splits = Mapping[str, Sequence[Pair]]
SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "first": pa.string(),
        "second": pa.string(),
        "score": pa.float64(),
        "entailment": pa.string(),
    }
)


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


def write_pairs(path: Path, pairs: Sequence[Pair]) -> None:
    with atomic(path) as partial:
        pq.write_table(pa.Table.from_pylist([asdict(pair) for pair in pairs], SCHEMA), partial)


def read_pairs(path: Path) -> list[Pair]:
    return [Pair(**row) for row in pq.ParquetFile(path).read().to_pylist()]


def write_splits(splits: Splits, score_range: Sequence[float]) -> None:
    for name in SPLITS:
        write_pairs(paths.pairs(name), splits[name])
    write_json(paths.SCORE_RANGE, list(score_range))


def read_split(name: str) -> list[Pair]:
    return read_pairs(paths.pairs(name))


def read_score_range() -> tuple[float, float]:
    low, high = read_json(paths.SCORE_RANGE)
    return low, high


def gold_scores(pairs: Iterable[Pair]) -> Array:
    return np.array([pair.score for pair in pairs])


def gold_labels(pairs: Iterable[Pair]) -> Array:
    return np.array([pair.entailment for pair in pairs])

"""Sentences and pairs as the flat arrays that the network reads, and the order in which it reads them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dlstm.support.arrays import Array, load_tensors, save_tensors
from dlstm.text.pairs import Pair, distinct_sentences, targets_of
from dlstm.text.sentence import RELATIONS, Sentence

if TYPE_CHECKING:
    from dlstm.siamese.settings import TrainingSettings

NOISE_ROWS = 1021


class Sentences(NamedTuple):
    """Sentence s is `words[starts[s] : starts[s + 1]]`. No sentence is empty."""

    vectors: Array  # (vocabulary, input) float32; row 0, for unknown words, is zero
    words: Array  # (tokens,) int32, rows of `vectors`
    mask: Array  # (tokens,) bool, the paper's v_d
    starts: Array  # (sentences + 1,) int32
    heads: Array | None = None  # (tokens,) int32, the place of each word's head in its sentence, or ROOT
    labels: Array | None = None  # (tokens,) int32, its relation to that head, as in RELATIONS

    @classmethod
    def build(
        cls,
        tokens: Sequence[Sequence[str]],
        masks: Sequence[Sequence[bool]],
        vectors: Mapping[str, Array],
        dimension: int,
    ) -> Sentences:
        flat = [token for sentence in tokens for token in sentence]
        rows = {word: row for row, word in enumerate(sorted(set(flat) & vectors.keys()), 1)}
        return cls(
            vectors=np.stack([np.zeros(dimension), *(vectors[word] for word in rows)]).astype(np.float32),
            words=np.array([rows.get(token, 0) for token in flat], np.int32),
            mask=np.array([marked for mask in masks for marked in mask], bool),
            starts=np.cumsum([0, *map(len, tokens)]).astype(np.int32),
        )

    @classmethod
    def of_parses(cls, parses: Sequence[Sentence], vectors: Mapping[str, Array], dimension: int) -> Sentences:
        plain = cls.build(
            [parse.tokens for parse in parses], [parse.mask for parse in parses], vectors, dimension
        )
        relations = (parse.relation(index) for parse in parses for index in range(len(parse.tokens)))
        return plain._replace(
            heads=np.array([head for parse in parses for head in parse.heads], np.int32),
            labels=np.array([RELATIONS.get(name, RELATIONS["dep"]) for name in relations], np.int32),
        )

    def pooling(self, alpha: float) -> Array:
        """Per-token weights with which equations 8 and 9 become one sum: v = Σ_t weight_t · h_t."""
        marked = np.add.reduceat(self.mask.astype(np.int32), self.starts[:-1])
        weights = self.mask * np.repeat(alpha / np.maximum(marked, 1), np.diff(self.starts))
        weights[self.starts[1:] - 1] += 1
        return np.asarray(weights, np.float32)


@dataclass(frozen=True)
class Dataset:
    sentences: Sentences
    pairs: Array  # (pairs, 2) int32, indices of sentences
    targets: Array  # (pairs,) float32, the gold scores scaled to [0, 1]

    def scaled(self, scale: float) -> Dataset:
        vectors = self.sentences.vectors * np.float32(scale)
        return replace(self, sentences=self.sentences._replace(vectors=vectors))

    def save(self, path: Path) -> None:
        present = {name: part for name, part in self.sentences._asdict().items() if part is not None}
        save_tensors(path, {**present, "pairs": self.pairs, "targets": self.targets})

    @classmethod
    def load(cls, path: Path) -> Dataset:
        arrays, _ = load_tensors(path)
        pairs, targets = arrays.pop("pairs"), arrays.pop("targets")
        return cls(Sentences(**arrays), pairs, targets)


def encode_pairs(
    pairs: Sequence[Pair],
    parses: Mapping[str, Sentence],
    vectors: Mapping[str, Array],
    score_range: Sequence[float],
) -> Dataset:
    """The dataset holds its own words' vectors only, so a change to one split leaves the others' bytes alone."""
    index = {text: number for number, text in enumerate(distinct_sentences(pairs))}
    dimension = len(next(iter(vectors.values())))
    return Dataset(
        Sentences.of_parses([parses[text] for text in index], vectors, dimension),
        np.array([(index[pair.first], index[pair.second]) for pair in pairs], np.int32).reshape(-1, 2),
        targets_of(pairs, score_range).astype(np.float32),
    )


def distances(encoded: Array) -> Array:
    """L1, from the (..., 2, dimension) vectors of pairs."""
    return np.asarray(np.abs(encoded[..., 0, :] - encoded[..., 1, :]).sum(-1))


class Schedule(NamedTuple):
    """The random choices of an epoch, drawn here so that every backend trains alike.

    In batch b, word w's vector is multiplied by `noise[(w + shifts[b]) % len(noise)]`.

    Dropout is thus per distinct word of a batch: a word loses the same dimensions in both sentences
    of a pair, and is still projected only once.
    """

    order: Array  # (pairs,) the shuffled pair indices
    noise: Array  # (rows, input) float32; one row of ones without dropout
    shifts: Array  # (batches,)

    def batches(self, size: int) -> Iterator[tuple[Array, int]]:
        """Each batch's pairs and shift."""
        for number, shift in enumerate(self.shifts.tolist()):
            yield self.order[number * size : (number + 1) * size], shift


def draw_schedule(random: np.random.Generator, data: Dataset, settings: TrainingSettings) -> Schedule:
    order = random.permutation(len(data.pairs))
    batches = -(-len(order) // settings.batch_size)
    shape = (NOISE_ROWS if settings.dropout else 1, data.sentences.vectors.shape[1])
    kept = random.random(shape, np.float32) >= settings.dropout
    return Schedule(order, kept / np.float32(1 - settings.dropout), random.integers(len(kept), size=batches))

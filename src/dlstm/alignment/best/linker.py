"""Learned alignment: each chunk pair is judged alone, then again knowing the verdicts around it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dlstm.alignment.best.features import head_of, segment_features
from dlstm.alignment.evidence import Evidence
from dlstm.alignment.matching import add_satellites, link_groups, main_nodes
from dlstm.alignment.settings import BestSettings
from dlstm.learning.lexicon import Lexicon
from dlstm.learning.trees import Trees
from dlstm.support import exact
from dlstm.support.arrays import Array
from dlstm.text.chunked import Chunk, ChunkedPair

Example = tuple[ChunkedPair, Evidence]
# Further features that only the trees read: (first segments, second segments, features).
Hinter = Callable[[Evidence, Sequence[Chunk], Sequence[Chunk]], Array]


class Lessons(NamedTuple):
    """What the trees learn beyond the gold pairs. The other learners come out as they do without it."""

    drills: Sequence[Example]  # generated pairs
    hinters: Sequence[Hinter]  # every pair is learned once with each


@dataclass(frozen=True)
class Linker:
    lexicon: Lexicon
    alone: Trees
    in_context: Trees

    @classmethod
    def fit(
        cls,
        examples: Sequence[Example],
        folds: Array,
        settings: BestSettings,
        seed: int,
        lessons: Lessons | None = None,
    ) -> "Linker":
        """Each example holds gold links, over gold or system chunks."""
        numbers, names = _features(examples)
        targets, row_folds = _targets(examples, folds)
        lexicon, lexical = Lexicon.cross_fit(names, targets, 2, settings.lexicon_c, row_folds, min_count=2)
        features = np.column_stack([numbers, lexical[:, 1]]).astype(np.float32)
        if lessons:
            features = np.vstack([features, _inputs(lexicon, lessons.drills)])
            examples = [*examples, *lessons.drills]
            folds = np.append(folds, np.resize(folds, len(lessons.drills)))
            features = np.vstack([_hinted(features, examples, hinter) for hinter in lessons.hinters])
            examples = [*examples] * len(lessons.hinters)
            targets, row_folds = _targets(examples, np.tile(folds, len(lessons.hinters)))

        def fit(rows: Array, chosen: Array | slice = slice(None)) -> Trees:
            return Trees.fit(rows[chosen], targets[chosen], "binary", settings.link_trees, seed)

        held_out = np.zeros(len(targets))
        for fold in np.unique(folds):
            inside = row_folds == fold
            held_out[inside] = fit(features, ~inside).predict(features[inside])
        return cls(lexicon, fit(features), fit(_with_context(features, held_out, examples)))

    def link(
        self, examples: Sequence[Example], settings: BestSettings, hinter: Hinter | None
    ) -> list[Example]:
        features = _hinted(_inputs(self.lexicon, examples), examples, hinter)
        verdicts = self.in_context.predict(_with_context(features, self.alone.predict(features), examples))
        linked = []
        for (pair, evidence), matrix in zip(examples, _matrices(verdicts, examples), strict=True):
            groups = main_nodes(matrix, settings.main_threshold)
            add_satellites(groups, (matrix, matrix.T), settings.satellite_threshold)
            linked.append((link_groups(pair, groups), evidence))
        return linked


def _shape(pair: ChunkedPair) -> tuple[int, int]:
    return len(pair.chunks[0]), len(pair.chunks[1])


def _gold_matrix(pair: ChunkedPair) -> Array:
    """Two chunks are linked if a gold link covers at least half of each."""
    linked = np.zeros(_shape(pair), bool)
    for link in pair.aligned:
        first, second = (
            [2 * len(set(chunk) & set(side)) >= len(chunk) for chunk in chunks]
            for side, chunks in zip(link.sides, pair.chunks, strict=True)
        )
        linked |= np.outer(first, second)
    return linked


def _targets(examples: Sequence[Example], folds: Array) -> tuple[Array, Array]:
    """For each pair of chunks, whether it is linked, and its fold."""
    targets = np.concatenate([_gold_matrix(pair).ravel() for pair, _ in examples]).astype(int)
    return targets, np.repeat(folds, [np.prod(_shape(pair)) for pair, _ in examples])


def _inputs(lexicon: Lexicon, examples: Sequence[Example]) -> Array:
    numbers, names = _features(examples)
    return np.column_stack([numbers, lexicon.predict(names)[:, 1]]).astype(np.float32)


def _hinted(features: Array, examples: Sequence[Example], hinter: Hinter | None) -> Array:
    if not hinter:
        return features
    hints = [np.concatenate(hinter(evidence, *pair.chunks)) for pair, evidence in examples]
    return np.column_stack([features, np.concatenate(hints)])


def _features(examples: Sequence[Example]) -> tuple[Array, list[list[str]]]:
    numbers, names = [], []
    for pair, evidence in examples:
        numbers.append(np.concatenate(segment_features(evidence, *pair.chunks)))
        first, second = (
            [(str(words.lemmas[head_of(words, chunk)]), str(words.lemmas[chunk[0]])) for chunk in chunks]
            for words, chunks in zip((evidence.first, evidence.second), pair.chunks, strict=True)
        )
        names += [
            [
                f"head {one[0]}",
                f"head {two[0]}",
                f"heads {sorted([one[0], two[0]])}",
                f"openers {sorted([one[1], two[1]])}",
                f"same {one[0] == two[0]}",
            ]
            for one in first
            for two in second
        ]
    return np.concatenate(numbers), names


def _matrices(values: Array, examples: Sequence[Example]) -> list[Array]:
    shapes = [_shape(pair) for pair, _ in examples]
    parts = np.split(values, np.cumsum([rows * columns for rows, columns in shapes])[:-1])
    return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]


def _with_context(features: Array, verdicts: Array, examples: Sequence[Example]) -> Array:
    contexts = [
        _context(matrix, *example)
        for matrix, example in zip(_matrices(verdicts, examples), examples, strict=True)
    ]
    return np.column_stack([features, np.concatenate(contexts)]).astype(np.float32)


def _context(verdicts: Array, pair: ChunkedPair, evidence: Evidence) -> Array:
    """The verdicts on a chunk pair's rivals, its neighbours, and the chunks that its heads attach to."""
    rows, columns = verdicts.shape
    padded = np.pad(verdicts, 1, constant_values=-1)
    near = [
        padded[1 + down : 1 + down + rows, 1 + right : 1 + right + columns]
        for down in (-1, 0, 1)
        for right in (-1, 0, 1)
    ]
    rivals = []
    for axis in (0, 1):
        ranked = np.sort(np.pad(verdicts, [(int(axis == side), 0) for side in (0, 1)]), axis)
        best, second_best = ranked.take([-1], axis), ranked.take([-2], axis)
        rival = np.where(verdicts == best, second_best, best)
        rivals += [rival, verdicts - rival, verdicts.sum(axis, keepdims=True) - verdicts]
    first, second = (
        np.array(
            [[words.parse.heads[head_of(words, chunk)] in other for other in chunks] for chunk in chunks],
            float,
        )
        for words, chunks in zip((evidence.first, evidence.second), pair.chunks, strict=True)
    )
    up, down = exact.sums(first, verdicts), exact.sums(first.T, verdicts)
    attached = [
        exact.sums(second, up.T).T,
        exact.sums(second.T, down.T).T,
        up,
        exact.sums(second, verdicts.T).T,
        down,
        exact.sums(second.T, verdicts.T).T,
    ]
    matched = np.zeros_like(verdicts)
    for (row,), (column,) in main_nodes(verdicts, 0.05):
        matched[row, column] = 1
    context = np.stack([*near, *rivals, np.maximum(rivals[0], rivals[3]), *attached, matched], -1)
    return context.reshape(rows * columns, -1)

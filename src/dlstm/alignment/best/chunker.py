"""A chunker learned from gold chunks: for each token, does a chunk start here?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dlstm.alignment.chunking import base_chunks, merge
from dlstm.alignment.settings import BestSettings
from dlstm.alignment.words import Words
from dlstm.learning.lexicon import Lexicon
from dlstm.learning.trees import Trees
from dlstm.support.arrays import Array
from dlstm.text.chunked import Chunk, chunks_from_starts
from dlstm.text.sentence import ROOT


def gold_starts(chunks: Sequence[Chunk]) -> list[bool]:
    return [index == chunk[0] for chunk in chunks for index in chunk]


def boundary_features(words: Words) -> tuple[Array, list[list[str]]]:
    """For the gap before each token: numbers for the trees, and words and tags for the lexicon."""
    parse, count = words.parse, len(words)
    base = base_chunks(parse)
    base_starts, rule_starts = gold_starts([chunk for _, chunk in base]), gold_starts(merge(base))
    kinds = [kind for kind, chunk in base for _ in chunk]
    # A crude sign of the genre, whose conventions differ: headlines, captions and typed answers.
    style = [
        count,
        np.mean([token[:1].isupper() for token in parse.tokens]),
        np.isin(words.forms, ["a", "the"]).mean(),
        parse.tokens[-1] == ".",
    ]

    def at(values: Sequence[str], index: int) -> str:
        return values[index] if 0 <= index < count else "^"

    forms = words.forms.tolist()
    shapes = ["X" if token[:1].isupper() else "d" if token[:1].isdigit() else "x" for token in parse.tokens]
    numbers, names = [], []
    for index in range(count):
        before = max(index - 1, 0)
        reach = [0 if parse.heads[token] == ROOT else parse.heads[token] - token for token in (before, index)]
        siblings = parse.heads[before] == parse.heads[index]
        near = [
            starts[min(max(index + step, 0), count - 1)]
            for starts in (base_starts, rule_starts)
            for step in (-1, 0, 1)
        ]
        word_kinds = [*words.is_content[[before, index]], *words.is_word[[before, index]]]
        numbers.append([index, count - index, *reach, siblings, *near, *word_kinds, *style])
        rule = f"{rule_starts[index]:d}{base_starts[index]:d}"
        row = [
            f"rule {rule} {at(kinds, index - 1)}{kinds[index]}",
            f"arc {[max(min(step, 2), -2) for step in reach]} {siblings}",
        ]
        for name, values in (("w", forms), ("t", parse.tags), ("r", parse.relations), ("s", shapes)):
            two_before, left, right, after = (at(values, index + step) for step in (-2, -1, 0, 1))
            row += [
                f"{name}-1 {left}",
                f"{name}0 {right}",
                f"{name}+1 {after}",
                f"{name}-2 {two_before}",
                f"{name}-1,0 {left} {right}",
            ]
            row += [f"{name}0 rule {right} {rule}", f"{name}-1 rule {left} {rule}"]
            if name != "w":
                row += [f"{name}-2,-1,0 {two_before} {left} {right}", f"{name}-1,0,+1 {left} {right} {after}"]
                row += [f"w-1,{name}0 {at(forms, index - 1)} {right}", f"{name}-1,w0 {left} {forms[index]}"]
        names.append(row)
    return np.array(numbers, np.float32), names


def with_neighbours(numbers: Array, probabilities: Array) -> Array:
    """Add the lexicon's verdict on this gap and the two beside it. Rows are the tokens of sentences in a row."""
    opens = probabilities[:, 1]
    is_first, is_last = numbers[:, 0] == 0, numbers[:, 1] == 1
    return np.column_stack(
        [numbers, opens, np.where(is_first, 1, np.roll(opens, 1)), np.where(is_last, 1, np.roll(opens, -1))]
    )


@dataclass(frozen=True)
class Chunker:
    lexicon: Lexicon
    trees: Trees

    @classmethod
    def fit(
        cls,
        sentences: Sequence[Words],
        chunks: Sequence[Sequence[Chunk]],
        folds: Array,
        settings: BestSettings,
        seed: int,
    ) -> tuple["Chunker", list[list[Chunk]]]:
        """Also the training sentences as it would chunk them had it not seen them."""
        numbers, names = _features(sentences)
        targets = np.array([start for own in chunks for start in gold_starts(own)], int)
        token_folds = np.repeat(folds, list(map(len, sentences)))
        lexicon, held_out = Lexicon.cross_fit(names, targets, 2, settings.lexicon_c, token_folds, min_count=2)
        trees = Trees.fit(with_neighbours(numbers, held_out), targets, "binary", settings.chunk_trees, seed)
        return cls(lexicon, trees), _as_chunks(held_out[:, 1], sentences)

    def chunk(self, sentences: Sequence[Words]) -> list[list[Chunk]]:
        numbers, names = _features(sentences)
        features = with_neighbours(numbers, self.lexicon.predict(names))
        return _as_chunks(self.trees.predict(features), sentences)


def _features(sentences: Sequence[Words]) -> tuple[Array, list[list[str]]]:
    parts = [boundary_features(words) for words in sentences]
    return np.concatenate([numbers for numbers, _ in parts]), [row for _, names in parts for row in names]


def _as_chunks(probabilities: Array, sentences: Sequence[Words]) -> list[list[Chunk]]:
    ends = np.cumsum(list(map(len, sentences)))
    return [chunks_from_starts((own > 0.5).tolist()) for own in np.split(probabilities, ends[:-1])]

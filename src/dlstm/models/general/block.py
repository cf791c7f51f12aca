"""Pairs as arrays: their distinct words and sentences, and what each word finds in the other sentence."""

import functools
import itertools
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from dlstm.models.language.words import KINDS, Language, Word, Words
from dlstm.support.arrays import Array, batches_by_length
from dlstm.text.english import FILLERS

# Directions are whole numbers up to this, so their float32 products are exact whatever the batch.
GRID = 2048
LONGEST_VECTOR = 30.0  # a long code has many pieces, and is no weightier for that
USUAL_LENGTH = 10.0
CELLS_AT_ONCE = 16_000
SYNONYM, OPPOSITE, FORM = 1, 2, 3
# Paraphrases often add or drop such a word, so it counts only against another of its kind.
NEEDS_A_RIVAL = np.array([kind in ("pronoun", "question", "quantifier", "modal") for kind in KINDS])
WORD_FEATURES = 24 + len(KINDS) + 3  # the models of format 2 read the first 24


class Side(NamedTuple):
    """One sentence of each pair. The fields are NumPy's arrays, or torch's in training."""

    features: Any  # (pairs, words, WORD_FEATURES)
    directions: Any  # (pairs, words, dimension), of length GRID
    lengths: Any  # (pairs, words, 1); 0 for padding

    def unmatched(self) -> Array:
        """(pairs, 4): how much of the sentence the other one lacks, in all and at its two worst words."""
        gaps = self.lengths[..., 0] * (1 - self.features[..., 0])
        worst = np.sort(np.pad(gaps, [(0, 0), (1, 0)]), 1)[:, -2:]
        return np.column_stack([gaps.sum(1), gaps.sum(1) / self.lengths.sum((1, 2)), worst])


class Block:
    """Sentence s is `rows[starts[s] : starts[s + 1]]`. Row 0 is padding."""

    def __init__(self, language: Language, sentences: Sequence[Words]) -> None:
        flat = list(itertools.chain.from_iterable(sentences))
        index = {text: row for row, text in enumerate(dict.fromkeys(flat), 1)}
        self.words = list(map(language.word, index))
        self.rows = np.fromiter(map(index.__getitem__, flat), np.int32)
        self.counts = np.array(list(map(len, sentences)))
        self.starts = np.concatenate([[0], np.cumsum(self.counts)]).astype(np.int32)
        vectors = language.table.vectors([word.pieces for word in self.words])
        lengths = np.sqrt((vectors * vectors).sum(1, keepdims=True)) + np.float32(1e-9)
        self.directions = _padded(np.rint(vectors * (GRID / lengths)))
        self.lengths = _padded(np.minimum(lengths, LONGEST_VECTOR).astype(float) / USUAL_LENGTH)

    @classmethod
    def of_pairs(cls, language: Language, texts: Sequence[tuple[str, str]]) -> tuple["Block", Array]:
        """The block, and (pairs, 2) indices of its sentences. Two that read alike have one index."""
        pairs = (language.mended(language.split(first), language.split(second)) for first, second in texts)
        index: dict[Words, int] = {}
        sides = [index.setdefault(sentence, len(index)) for pair in pairs for sentence in pair]
        return cls(language, list(index)), np.array(sides, np.int32).reshape(-1, 2)

    @classmethod
    def of_sentences(cls, language: Language, texts: Iterable[str]) -> "Block":
        return cls(language, list(map(language.split, texts)))

    @property
    def vectors(self) -> Array:
        return np.asarray(self.directions * (self.lengths / GRID))

    def mean_directions(self) -> Array:
        """(sentences, dimension) float32, of length 1."""
        vectors = self.vectors.astype(np.float32)
        sums = np.empty((len(self.counts), vectors.shape[1]), np.float32)
        for batch in batches_by_length(self.counts, 1000):  # several times as fast as np.add.reduceat
            sums[batch] = vectors[self.padded_rows(batch)].sum(1)
        return np.asarray(sums / (np.linalg.norm(sums, axis=1, keepdims=True) + np.float32(1e-9)))

    def padded_rows(self, sentences: Array) -> Array:
        positions = np.arange(self.counts[sentences].max())
        found = self.rows.take(self.starts[sentences, None] + positions, mode="clip")
        return np.asarray(found * (positions < self.counts[sentences, None]))

    def aligned(self, pairs: Array, cells: int = CELLS_AT_ONCE) -> Iterator[tuple[Array, Side, Side]]:
        """In batches of like lengths: the pairs' indices, and their two sides."""
        for batch in batches_by_length(self.counts[pairs].max(1) ** 2, cells):
            yield batch, *self.sides(pairs[batch])

    def sides(self, pairs: Array) -> tuple[Side, Side]:
        lookup = self._lookup
        one, two = rows = [self.padded_rows(side) for side in pairs.T]
        directions = [self.directions[own] for own in rows]
        cosines = (directions[0] @ directions[1].transpose(0, 2, 1)) / np.float32(GRID**2)
        relation = np.zeros(cosines.shape, np.int8)
        at = np.nonzero(lookup.has_relations[one][:, :, None] & lookup.has_relations[two][:, None])
        keys = one[at[:2]].astype(np.int64) * len(self.lengths) + two[at[0], at[2]]
        found = np.searchsorted(lookup.related, keys).clip(max=len(lookup.related) - 1)
        relation[at] = lookup.relations[found] * (lookup.related[found] == keys)
        first_letters, second_letters = lookup.letters[one][:, :, None], lookup.letters[two][:, None]
        both, either = map(np.bitwise_count, (first_letters & second_letters, first_letters | second_letters))
        grids = [cosines, relation, both / np.maximum(either, 1).astype(np.float32)]
        changes = _changes(lookup, one, two)
        sides = []
        for own, other, own_directions, changed in zip(rows, rows[::-1], directions, changes, strict=True):
            lengths = self.lengths[own]
            matches = _matches(own, other, self.lengths[other][..., 0], *grids)
            features = np.concatenate([matches, lengths, self.traits[own], changed], -1, dtype=float)
            sides.append(Side(features, own_directions, lengths))
            grids = [grid.transpose(0, 2, 1) for grid in grids]
        return sides[0], sides[1]

    @functools.cached_property
    def traits(self) -> Array:
        """(words, 5) booleans."""
        return _padded(
            np.array([(w.is_function, w.is_negation, w.is_number, w.is_name, w.is_known) for w in self.words])
        )

    @functools.cached_property
    def _lookup(self) -> "_Lookup":
        words, meanings = self.words, dict[str, int]()
        related, relations = _relations(words)
        kinds = np.array([KINDS.index(word.kind) if word.kind else -1 for word in words])
        return _Lookup(
            related,
            relations,
            np.bincount(related // (len(words) + 1), minlength=len(words) + 1) > 0,
            _padded(_letters(words)),
            _padded(kinds[:, None] == np.arange(len(KINDS))),
            _padded(
                np.array([meanings.setdefault(word.meaning, len(meanings) + 1) for word in words], np.int32)
            ),
            _padded(np.array([word.text not in FILLERS for word in words])),
        )


class _Lookup(NamedTuple):
    related: Array  # as `_relations` gives them
    relations: Array
    # The others have a row for each word of a block.
    has_relations: Array
    letters: Array
    kinds: Array  # (words, KINDS)
    meanings: Array
    says_something: Array


def _padded(rows: Array) -> Array:
    return np.concatenate([np.zeros_like(rows[:1]), rows])


def _letters(words: Sequence[Word]) -> Array:
    """For each word, one of 64 bits for each pair of neighbouring bytes, with a blank at either end."""
    spellings = [f" {word.text}".encode() for word in words]
    text = np.frombuffer(b"".join(spellings) + b" ", np.uint8).astype(np.uint16)
    pairs, places = np.unique(text[:-1] << 8 | text[1:], return_inverse=True)
    bits = np.array([1 << zlib.crc32(pair.to_bytes(2)) % 64 for pair in pairs.tolist()], np.uint64)
    starts = np.cumsum([0, *map(len, spellings[:-1])])
    return np.asarray(np.bitwise_or.reduceat(bits[places], starts))


def _relations(words: Sequence[Word]) -> tuple[Array, Array]:
    """Sorted keys, row · rows + other row, of the different words that are related, and each one's relation."""
    numbers, size = defaultdict[str, int](itertools.count().__next__), len(words) + 1

    def listed(names: list[frozenset[str]]) -> Array:
        """(2, names): the number of each, and its word's row."""
        found = np.fromiter(map(numbers.__getitem__, itertools.chain.from_iterable(names)), int)
        return np.stack([found, np.repeat(np.arange(1, size), list(map(len, names)))])

    lemmas, synsets = listed([word.lemmas for word in words]), listed([word.synsets for word in words])
    forms, synonyms = (rows[:, rows[0] != rows[1]] for rows in (_join(own, own) for own in (lemmas, synsets)))
    opposed = _join(listed([word.opposites for word in words]), lemmas)
    # Of a pair's relations, the first that is listed stands.
    groups = {
        FORM: forms,
        OPPOSITE: np.hstack([opposed, opposed[::-1]]),
        SYNONYM: synonyms,
        0: [[0], [0]],  # so that there is always a key to look up
    }  # type: dict[int, Any]
    one, two = np.hstack(list(groups.values()))
    keys, first = np.unique(one * size + two, return_index=True)
    return keys, np.repeat(list(groups), [len(rows[0]) for rows in groups.values()])[first]


def _join(left: Array, right: Array) -> Array:
    """Both are (2, any): keys and values. Gives (2, matches): the values of each two whose keys are equal."""
    keys, values = right[:, right[0].argsort()]
    starts, ends = np.searchsorted(keys, left[0]), np.searchsorted(keys, left[0], "right")
    counts = ends - starts
    places = np.arange(counts.sum()) + np.repeat(ends - counts.cumsum(), counts)
    return np.stack([np.repeat(left[1], counts), values[places]])


def _changes(lookup: _Lookup, one: Array, two: Array) -> Iterator[Array]:
    """For each side, (pairs, words, features): the kind of a word that the other side lacks, and a change of order."""
    is_same = lookup.meanings[one][:, :, None] == lookup.meanings[two][:, None]
    counts = is_same.sum(2), is_same.sum(1)
    # The words that stand once in each sentence show the order.
    anchors = is_same & ((counts[0] == 1) & lookup.says_something[one])[:, :, None]
    anchors &= ((counts[1] == 1) & lookup.says_something[two])[:, None]
    lacking = [
        lookup.kinds[rows] & (count == 0)[..., None] for rows, count in zip((one, two), counts, strict=True)
    ]
    is_changed = (lacking[0].any(1) & lacking[1].any(1)) | ~NEEDS_A_RIVAL
    for rows, lacked, links in zip((one, two), lacking, (anchors, anchors.transpose(0, 2, 1)), strict=True):
        is_anchor, kinds = links.any(2), lookup.kinds[rows]
        ranks, other_ranks = (
            is_anchor.cumsum(1),
            np.take_along_axis(links.any(1).cumsum(1), links.argmax(2), 1),
        )
        is_moved = is_anchor & (ranks != other_ranks)
        # As a verb stays while its subject and its object change places.
        is_pivot = is_anchor & ~is_moved & (np.maximum.accumulate(other_ranks * is_anchor, 1) > ranks)
        order = np.stack([is_moved, is_moved & kinds.any(2), is_pivot], -1)
        yield np.concatenate([lacked & is_changed[:, None], order], -1)


def _matches(
    own: Array, other: Array, other_lengths: Array, cosines: Array, relation: Array, spelling: Array
) -> Array:
    """(pairs, own words, features), from (pairs, own words, other words) grids."""
    is_word, is_other = own > 0, other > 0
    count, other_count = is_word.sum(1, keepdims=True), is_other.sum(1, keepdims=True)
    place, other_place = np.arange(own.shape[1]) / count, np.arange(other.shape[1]) / other_count
    is_same = (own[:, :, None] == other[:, None]) | (relation == FORM)
    likeness = np.where(is_other[:, None], np.where(is_same, 1, cosines), -1)
    # Of equally good matches, the nearest.
    best = (likeness - 0.01 * np.abs(place[:, :, None] - other_place[:, None])).argmax(2)
    pair, position = np.indices(best.shape, sparse=True)
    likest = likeness[pair, position, best] * is_word
    is_mutual = likest >= np.where(is_word[:, :, None], likeness, -1).max(1)[pair, best]
    likeness[pair, position, best] = -1
    is_anchor = is_word & (likest > 0.6) & is_mutual & (other_lengths[pair, best] > 0.4)
    ahead = np.sign(position[0][:, None] - position[0]).astype(np.int8)
    crosses = (best[:, :, None] > best[:, None]) & (ahead < 0) & is_anchor[:, :, None] & is_anchor[:, None]
    overtakes, is_overtaken = crosses.any(2), crosses.any(1)

    def shifted(values: Array, by: int) -> Array:
        moved = np.roll(values * is_word, by, 1)
        moved[:, 0 if by > 0 else -1] = 0
        return moved

    before, after = shifted(likest, 1), shifted(likest, -1)
    return np.stack(
        [
            likest,
            likest**3,
            likest == 1,
            likeness.max(2).clip(0),
            is_mutual,
            other_lengths[pair, best],
            (relation == SYNONYM).any(2),
            (relation == OPPOSITE).any(2) & (likest < 1),
            spelling.max(2),
            before,
            after,
            before * (shifted(best, 1) == best - 1),
            after * (shifted(best, -1) == best + 1),
            np.abs(place - other_place[pair, best]) * likest,
            overtakes | is_overtaken,
            overtakes & is_overtaken,
            place,
            (own[:, :, None] == own[:, None]).sum(2) > 1,
        ],
        -1,
    )

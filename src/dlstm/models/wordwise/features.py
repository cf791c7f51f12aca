"""What is known of each word of a pair: from the encoder's states and, for English, from `general`'s table."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dlstm.models.general.block import Block
from dlstm.models.language.words import Language
from dlstm.models.wordwise.links import NO_PARTNER, link, order
from dlstm.models.wordwise.reading import Sentence
from dlstm.support.arrays import Array, batches_by_length
from dlstm.text.english import FILLERS

CELLS_AT_ONCE, SHORTEST = 12_000, 10  # a shorter sentence's states take as much room as its grids
DISTANCE_COST = 0.05  # of a link, for the difference of the two words' relative places
VECTOR_STEP = 2.0**-11  # the sentences' vectors are rounded to it, so that their products are exact too


class Described(NamedTuple):
    """A batch of pairs. Each field begins with (pairs, 2 sides, words)."""

    features: Array
    is_word: Array  # and not padding
    is_charged: Array  # false for a word that the other sentence has in the same role
    partners: Array


class _Words:
    """The words of some sentences as rows, of which row 0 is padding."""

    def __init__(self, sentences: Sequence[Sentence], language: Language | None) -> None:
        self.counts = np.array([len(sentence.words) for sentence in sentences])
        self.starts = 1 + np.cumsum(self.counts) - self.counts
        texts = ["", *(word.casefold() for sentence in sentences for word in sentence.words)]
        index: dict[str, int] = {}
        self.ids = np.array([index.setdefault(text, len(index)) for text in texts])
        self.is_filler = np.array([bool(language) and text in FILLERS for text in index])[self.ids]
        self.has_digit = np.array([any(map(str.isdigit, text)) for text in index])[self.ids]
        self.letters = np.array(list(map(len, index)))[self.ids]
        states = [sentence.states for sentence in sentences]
        self.directions, self.sizes, self.lengths = (
            np.concatenate([np.ones_like(parts[0][:1]), *parts])
            for parts in zip(*((each.directions, each.sizes, each.lengths) for each in states), strict=True)
        )
        self.vectors = np.rint(np.array([each.vector for each in states]) / VECTOR_STEP).astype(np.float32)

    def rows(self, pairs: Array) -> Array:
        """(pairs, 2, words)."""
        places = np.arange(self.counts[pairs].max())
        return np.asarray((self.starts[pairs][..., None] + places) * (places < self.counts[pairs][..., None]))


def describe(
    sentences: Sequence[Sentence], pairs: Array, language: Language | None
) -> Iterator[tuple[Array, Described]]:
    """`pairs` holds indices of sentences. In batches of like lengths: the pairs' indices, and their words."""
    words = _Words(sentences, language)
    block = Block(language, [sentence.words for sentence in sentences]) if language else None
    for batch in batches_by_length(words.counts[pairs].max(1).clip(SHORTEST) ** 2, CELLS_AT_ONCE):
        described = _from_encoder(words, pairs[batch])
        if block:
            static = _from_table(block, pairs[batch], described.partners)
            described = described._replace(features=np.concatenate([described.features, static], -1))
        described.features[~described.is_word] = 0
        yield batch, described


def _from_encoder(words: _Words, pairs: Array) -> Described:
    rows = words.rows(pairs)
    is_word, counts = rows > 0, words.counts[pairs][..., None]
    places = np.arange(rows.shape[2]) / counts
    # (pairs, 2, layers, words, dimension)
    directions = words.directions[rows].astype(np.float32).swapaxes(2, 3)
    sizes = words.sizes[rows].swapaxes(2, 3)
    is_cell = is_word[:, 0, :, None] & is_word[:, 1, None]
    products = directions[:, 0] @ directions[:, 1].swapaxes(2, 3)
    cosines = np.where(
        is_cell[:, None], products / (sizes[:, 0, :, :, None] * sizes[:, 1, :, None]), np.float32(-1)
    )
    likeness = cosines.mean(1) - DISTANCE_COST * np.abs(places[:, 0, :, None] - places[:, 1, None])
    ids = words.ids[rows]
    is_same = is_cell & (ids[:, 0, :, None] == ids[:, 1, None])
    partners = np.stack(link(likeness, is_same), 1)
    vectors = words.vectors[pairs]
    # (pairs, 2, words, 2): each word's cosine to the first sentence and to the second
    to_sentences = (
        directions[:, :, -1] @ vectors.swapaxes(1, 2)[:, None] * VECTOR_STEP / sizes[:, :, -1, :, None]
    )
    whole = (vectors[:, 0] * vectors[:, 1]).sum(1)[:, None] * VECTOR_STEP**2
    pair, position = np.arange(len(rows))[:, None], np.arange(rows.shape[2])
    features, is_charged = [], []
    for side, other in ((0, 1), (1, 0)):
        has_partner, partner = partners[:, side] != NO_PARTNER, partners[:, side].clip(0)
        best = likeness.argmax(2)
        value, likest = likeness[pair, position, partner] * has_partner, likeness[pair, position, best]
        is_shared = is_same[pair, position, partner] & has_partner
        shifts, crosses, is_moved = order(partner, is_shared & ~words.is_filler[rows[:, side]])
        is_charged.append(is_word[:, side] & (is_moved | ~is_shared))
        best_cosines, lengths = cosines.max(3).swapaxes(1, 2), np.log(words.lengths[rows[:, side]])
        linked_cosines = cosines[pair, :, position, partner] * has_partner[..., None]
        to_own, to_other = to_sentences[:, side, :, side], to_sentences[:, side, :, other]
        before, after = _neighbours(value)
        partner_before, partner_after = _neighbours(partner * has_partner)
        columns = [
            *(value, value**3, likest, has_partner, is_shared, is_same.any(2)),
            likeness.argmax(1)[pair, best] == position,
            np.abs(places[:, side] - places[:, other][pair, partner]) * has_partner,
            *(is_moved, crosses, np.log1p(np.abs(shifts))),
            *(
                before,
                after,
                before * (partner_before == partner - 1),
                after * (partner_after == partner + 1),
            ),
            *_neighbours(is_charged[-1]),
            *(to_own, to_other, to_own - to_other, to_sentences[:, other, :, side][pair, best], whole),
            *(places[:, side], np.log(counts[:, side]), np.log(counts[:, other])),
            is_charged[-1].sum(1, keepdims=True) / counts[:, side],
            *(words.has_digit[rows[:, side]], words.has_digit[rows[:, other]][pair, best]),
            np.log1p(words.letters[rows[:, side]]),
        ]
        partner_lengths = np.log(words.lengths[rows[:, other][pair, best]])
        by_layer = [best_cosines, best_cosines**3, linked_cosines, lengths, partner_lengths]
        features.append(np.concatenate([np.stack(np.broadcast_arrays(*columns), -1), *by_layer], -1))
        cosines, likeness, is_same = cosines.swapaxes(2, 3), likeness.swapaxes(1, 2), is_same.swapaxes(1, 2)
    return Described(np.stack(features, 1), is_word, np.stack(is_charged, 1), partners)


def _neighbours(values: Array) -> tuple[Array, Array]:
    """The values of the word before and of the word after, or 0."""
    before, after = np.zeros((2, *values.shape))
    before[:, 1:], after[:, :-1] = values[:, :-1], values[:, 1:]
    return before, after


def _from_table(block: Block, pairs: Array, partners: Array) -> Array:
    """The features of `general`'s network; the partner's traits; and what the other sentence has to spare."""
    sides = block.sides(pairs)
    features = np.zeros((*partners.shape, sides[0].features.shape[-1]))
    for number, side in enumerate(sides):
        features[:, number, : side.features.shape[1]] = side.features
    rows = np.zeros_like(partners)
    for number in (0, 1):
        found = block.padded_rows(pairs[:, number])
        rows[:, number, : found.shape[1]] = found
    traits = block.traits[rows]
    has_partner = (partners != NO_PARTNER)[..., None]
    partner_traits = np.take_along_axis(traits[:, ::-1], partners.clip(0)[..., None], 2) & has_partner
    is_unmatched = (features[..., :1] < 1) & (rows > 0)[..., None]
    spare = np.broadcast_to(np.flip((traits & is_unmatched).any(2, keepdims=True), 1), traits.shape)
    return np.concatenate([features, partner_traits, spare & traits, spare], -1)

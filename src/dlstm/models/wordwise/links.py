"""Which word of one sentence stands for which of the other, and which words have changed places."""

from typing import NamedTuple

import numpy as np

from dlstm.support.arrays import Array

NO_PARTNER = -1
LEAST_LIKENESS = 0.25  # of two different words that are linked
SAME_WORD = 2.0  # added to the likeness of equal words, so that they are linked first


class Order(NamedTuple):
    """Of one side's anchors: the words that are linked to the same word. Each field is (pairs, words)."""

    shifts: Array  # by how many anchors it stands later on the other side
    crosses: Array
    is_moved: Array


def link(likeness: Array, is_same: Array) -> tuple[Array, Array]:
    """Each side's partners, (pairs, words): one to one, the likest first. The grids are (pairs, words, words)."""
    values = np.where(is_same, likeness + SAME_WORD, np.where(likeness > LEAST_LIKENESS, likeness, -np.inf))
    first, second = np.full((2, *likeness.shape[:2]), NO_PARTNER)
    while True:
        choices, chosen_by = values.argmax(2), values.argmax(1)
        is_mutual = np.take_along_axis(chosen_by, choices, 1) == np.arange(choices.shape[1])
        pairs, words = np.nonzero(
            is_mutual & (np.take_along_axis(values, choices[..., None], 2)[..., 0] > -np.inf)
        )
        if not len(pairs):
            return first, second
        partners = choices[pairs, words]
        first[pairs, words], second[pairs, partners] = partners, words
        values[pairs, words] = values[pairs, :, partners] = -np.inf


def order(partners: Array, is_anchor: Array) -> Order:
    """Of two anchors that cross, the one that went further has moved.

    So `yesterday` moves from the start of a sentence to its end, and the other words stay. A subject and an object
    that change places both move, and the verb between them stays.
    """
    is_pair = is_anchor[:, :, None] & is_anchor[:, None]
    places = np.arange(partners.shape[1])
    overtakes = is_pair & (places[:, None] < places) & (partners[:, :, None] > partners[:, None])
    shifts = overtakes.sum(2) - overtakes.sum(1)
    crossings = overtakes | overtakes.transpose(0, 2, 1)
    distances = np.abs(shifts)
    is_moved = (crossings & (distances[:, :, None] >= distances[:, None])).any(2) & (shifts != 0)
    return Order(shifts, np.asarray(crossings.any(2)), is_moved)

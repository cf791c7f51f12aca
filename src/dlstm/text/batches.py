"""Pairs as indices of their distinct sentences, and batches of them for training."""

from collections.abc import Iterator

import numpy as np

from dlstm.support.arrays import Array
from dlstm.text.pairs import Texts


def indexed(texts: Texts) -> tuple[list[str], Array]:
    """The distinct sentences, and (pairs, 2) indices of them."""
    index: dict[str, int] = {}
    sides = [index.setdefault(text, len(index)) for pair in texts for text in pair]
    return list(index), np.array(sides).reshape(-1, 2)


def like_lengths(lengths: Array, size: int, random: np.random.Generator) -> Iterator[Array]:
    """Indices in random batches that need little padding."""
    order = np.argsort(lengths * random.uniform(0.7, 1.3, len(lengths)))
    return (order[start : start + size] for start in random.permutation(range(0, len(order), size)))

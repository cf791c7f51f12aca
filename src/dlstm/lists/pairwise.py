"""Score many pairs of a list's sentences."""

from collections.abc import Sequence

import numpy as np

from dlstm.models.engine import Engine
from dlstm.support.arrays import Array

TILE = 64


def matrix(engine: Engine, firsts: Sequence[str], seconds: Sequence[str]) -> Array:
    # In tiles, so that a sentence is read once for many pairs.
    tiles = (
        (first, second)
        for start in range(0, len(seconds), TILE)
        for first in firsts
        for second in seconds[start : start + TILE]
    )
    scores = engine.scores(tiles, len(firsts) * len(seconds))
    widths = [len(seconds[start : start + TILE]) for start in range(0, len(seconds), TILE)]
    parts = np.split(scores, len(firsts) * np.cumsum(widths, dtype=int))
    return np.hstack(
        [
            np.empty((len(firsts), 0)),
            *(part.reshape(len(firsts), width) for part, width in zip(parts, widths, strict=False)),
        ]
    )

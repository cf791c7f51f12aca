"""Pearson's r, for one set of predictions or many at once."""

import numpy as np

from dlstm.common.tensors import Array


def pearson(first: Array, second: Array) -> Array:
    """Along the last axis. A constant side, for which r is undefined, gives 0: it tells nothing."""
    first, second = (side - side.mean(-1, keepdims=True, dtype=np.float64) for side in (first, second))
    scale = np.sqrt((first**2).sum(-1) * (second**2).sum(-1))
    return np.asarray((first * second).sum(-1) / np.where(scale < 1e-20, np.inf, scale))

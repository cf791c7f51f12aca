"""The random choices of an epoch. They are drawn here, so that every backend trains alike."""

from typing import NamedTuple

import numpy as np

from dlstm.common.tensors import Array
from dlstm.relatedness.dataset import Dataset
from dlstm.relatedness.settings import TrainingSettings

NOISE_ROWS = 1021


class Schedule(NamedTuple):
    """In batch b, word w's vector is multiplied by `noise[(w + shifts[b]) % len(noise)]`.

    Dropout is thus per distinct word of a batch: a word loses the same dimensions in both sentences
    of a pair, and is still projected only once.
    """

    order: Array  # (pairs,) the shuffled pair indices
    noise: Array  # (rows, input) float32; one row of ones without dropout
    shifts: Array  # (batches,)


def draw_schedule(random: np.random.Generator, data: Dataset, settings: TrainingSettings) -> Schedule:
    order = random.permutation(len(data.pairs))
    batches = -(-len(order) // settings.batch_size)
    shape = (NOISE_ROWS if settings.dropout else 1, data.sentences.vectors.shape[1])
    kept = random.random(shape, np.float32) >= settings.dropout
    return Schedule(order, kept / np.float32(1 - settings.dropout), random.integers(len(kept), size=batches))

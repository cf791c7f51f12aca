"""Apply a checkpoint to a data set, whatever its encoder."""

import numpy as np

from dlstm.siamese import kernel
from dlstm.siamese.checkpoint import LSTM, Checkpoint
from dlstm.siamese.dataset import Dataset, Sentences, distances
from dlstm.support import exact
from dlstm.support.arrays import Array
from dlstm.text.pairs import stretched


def encode(checkpoint: Checkpoint, sentences: Sentences) -> Array:
    """The vectors v of equation 8: (seeds, sentences, dimension)."""
    if checkpoint.encoder == LSTM:
        return np.stack(
            [kernel.encode(weights, sentences, checkpoint.alpha) for weights in checkpoint.weights]
        )
    from dlstm.siamese.network import Network

    return np.stack(
        [Network(checkpoint.only(index)).encode(sentences) for index in range(len(checkpoint.seeds))]
    )


def encode_both(checkpoint: Checkpoint, data: Dataset) -> Array:
    """(seeds, pairs, 2, dimension)."""
    return np.asarray(encode(checkpoint, data.sentences)[:, data.pairs])


def predict(checkpoint: Checkpoint, data: Dataset, score_range: tuple[float, float] = (0, 1)) -> Array:
    """exp(-L1) of each pair, stretched to `score_range`: (seeds, pairs)."""
    return stretched(exact.exp(-distances(encode_both(checkpoint, data).astype(np.float64))), score_range)

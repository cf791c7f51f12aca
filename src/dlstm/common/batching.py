"""Batches with little padding."""

from collections.abc import Iterator

import numpy as np

from dlstm.common.tensors import Array


def batches_by_length(lengths: Array, tokens: int) -> Iterator[Array]:
    """Indices, longest first, in batches of about `tokens` padded tokens."""
    order = np.argsort(-lengths, kind="stable")
    while len(order):
        size = max(tokens // int(lengths[order[0]]), 1)
        yield order[:size]
        order = order[size:]

"""The task's simple baseline: align chunks on the tokens that they share, all EQUI at 5."""

import numpy as np

from dlstm.alignment.matching import link_groups, main_nodes
from dlstm.alignment.scoring import PUNCTUATION
from dlstm.corpora.chunked import ChunkedPair


def align_on_shared_tokens(pair: ChunkedPair) -> ChunkedPair:
    first, second = (
        [{tokens[index].lower() for index in chunk} - PUNCTUATION for chunk in chunks]
        for tokens, chunks in zip(pair.tokens, pair.chunks, strict=True)
    )
    return link_groups(
        pair, main_nodes(np.array([[len(one & other) for other in second] for one in first]), 0)
    )

"""Join pairs, parses and vectors into a dataset."""

from collections.abc import Mapping, Sequence

import numpy as np

from dlstm.common.tensors import Array
from dlstm.corpora.pairs import Pair, distinct_sentences
from dlstm.relatedness.dataset import Dataset, Sentences
from dlstm.text.sentence import Sentence


def encode_pairs(
    pairs: Sequence[Pair],
    parses: Mapping[str, Sentence],
    vectors: Mapping[str, Array],
    score_range: Sequence[float],
) -> Dataset:
    """The dataset holds its own words' vectors only, so a change to one split leaves the others' bytes alone."""
    index = {text: number for number, text in enumerate(distinct_sentences(pairs))}
    dimension = len(next(iter(vectors.values())))
    low, high = score_range
    return Dataset(
        Sentences.build(
            [parses[text].tokens for text in index], [parses[text].mask for text in index], vectors, dimension
        ),
        np.array([(index[pair.first], index[pair.second]) for pair in pairs], np.int32).reshape(-1, 2),
        np.array([(pair.score - low) / (high - low) for pair in pairs], np.float32),
    )

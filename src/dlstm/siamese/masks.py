"""The masks that a variant may use in place of the paper's."""

import itertools
import zlib

import numpy as np

from dlstm.siamese.dataset import Sentences


def with_mask(sentences: Sentences, kind: str, seed: int) -> Sentences:
    """`all` marks every word; `random` marks as many as the parser did, at random places."""
    if kind == "dependency" or not len(sentences.words):
        return sentences
    if kind == "all":
        return sentences._replace(mask=np.ones_like(sentences.mask))
    marks = []
    for start, end in itertools.pairwise(sentences.starts):
        # Drawn from the sentence's own words, so that a model folder marks it as training did.
        words = zlib.crc32(sentences.vectors[sentences.words[start:end]].tobytes())
        marks.append(np.random.default_rng([seed, words]).permutation(sentences.mask[start:end]))
    return sentences._replace(mask=np.concatenate(marks))

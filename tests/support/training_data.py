"""Small random inputs for the trainers."""

import numpy as np
import pytest
import torch

from dlstm.alignment.joint.data import Segments
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.dataset import Dataset, Sentences
from dlstm.siamese.encoders import LABELS
from dlstm.siamese.settings import NetworkSettings, TrainingSettings

INPUT = 7
RECIPES = {
    "paper": TrainingSettings(epochs=3, batch_size=4),
    "clipped": TrainingSettings(epochs=3, batch_size=4, clip_norm=0.01, rho=0.9),
    "adam": TrainingSettings(
        epochs=3,
        batch_size=4,
        optimizer="adam",
        learning_rate=0.003,
        weight_decay=0.5,
        dropout=0.3,
        clip_norm=0.1,
    ),
}
NEEDS_CUDA = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


def random_data(seed, pairs=11):
    """Few words, so that prefixes are shared; an unknown word, a one-word sentence and an empty mask."""
    random = np.random.default_rng(seed)
    tokens = [["a"], *(list(random.choice(list("abcd?"), random.integers(1, 8))) for _ in range(2 * pairs))]
    masks = [random.random(len(words)) < 0.4 for words in tokens]
    masks[1][:] = False
    vectors = {word: random.normal(size=INPUT) for word in "abcd"}
    chosen = np.arange(2 * pairs, dtype=np.int32).reshape(-1, 2)
    chosen[-1] = 2  # a sentence paired with itself
    sentences, targets = Sentences.build(tokens, masks, vectors, INPUT), random.random(pairs, np.float32)
    heads = np.concatenate([random_tree(random, len(words)) for words in tokens])
    return Dataset(
        sentences._replace(heads=heads, labels=random.integers(LABELS, size=len(heads))), chosen, targets
    )


def random_tree(random, words):
    heads, order = np.full(words, -1), random.permutation(words)
    for placed in range(1, words):
        heads[order[placed]] = random.choice(order[:placed])
    return heads


def start(seeds, hidden=5, alpha=0.5, encoder="lstm"):
    settings = NetworkSettings(hidden_size=hidden, init_std=0.3, forget_bias=1.0)
    return Checkpoint.initial(encoder, INPUT, settings, alpha, seeds)


def random_segments():
    random = np.random.default_rng(0)
    words, lengths = random.integers(6, size=(23, 2, 4)), random.integers(1, 5, (23, 2))
    words[0, 1], lengths[0, 1] = words[0, 0], lengths[0, 0]  # a chunk linked with its equal
    labels, scores = random.integers(5, size=23), random.integers(1, 6, 23).astype(np.float32)
    return Segments(
        random.normal(size=(6, 7)).astype(np.float32), words, lengths, labels, scores, np.arange(23)
    )

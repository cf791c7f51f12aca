"""From words' features to their points. One forward pass serves NumPy to score, and torch to train."""

from collections.abc import Mapping
from types import ModuleType
from typing import Any

import numpy as np

from dlstm.models.wordwise.features import Described
from dlstm.support.arrays import Array

CENTRE, SPREAD = "centre", "spread"  # of each feature in training
CONTEXT = 8  # numbers that sum up a sentence for the words of both
STEP = 2.0**-24  # shares are multiples of it, so that they add up exactly in any order


def shapes(features: int, hidden_size: int) -> dict[str, tuple[int, int]]:
    """Each matrix has its bias as a last row."""
    return {
        "first": (features + 1, hidden_size),
        "context": (2 * CONTEXT + 1, hidden_size),
        "second": (hidden_size + 1, hidden_size),
        "output": (hidden_size + 1, 2),
    }


def member_shares(
    xp: ModuleType, weights: Mapping[str, Any], features: Any, is_word: Any, is_charged: Any
) -> Any:
    """(members, pairs, 2, words): the share of the score's range that each word costs.

    That is the word's penalty, times its weight among the words of its sentence. Each matrix is (members, …).
    """

    def layer(name: str, inputs: Any) -> Any:
        matrix = weights[name]
        outputs = inputs.reshape(len(inputs), -1, inputs.shape[-1]) @ matrix[:, :-1] + matrix[:, -1:]
        return outputs.reshape(len(matrix), *inputs.shape[1:-1], -1)

    def softplus(values: Any) -> Any:
        return xp.logaddexp(values, xp.zeros_like(values))

    hidden = layer("first", ((features - weights[CENTRE]) / weights[SPREAD])[None]).clip(0)
    summaries = (hidden[..., :CONTEXT] * is_word[..., None]).sum(3) / is_word.sum(2)[..., None]
    context = layer("context", xp.concatenate([summaries, summaries[:, :, [1, 0]]], -1))
    outputs = layer("output", (layer("second", hidden) + context[:, :, :, None]).clip(0))
    importance = (softplus(outputs[..., 0]) + 1e-6) * is_word
    penalty = softplus(outputs[..., 1] - 1) * is_charged
    return importance / importance.sum(3)[..., None] * penalty / 2


def shares(weights: Mapping[str, Array], described: Described) -> Array:
    """(pairs, 2, words): the members' mean. Where a pair's would pass 1, they are scaled down to it."""
    # In double precision, the batch changes nothing that the rounding keeps.
    mean = member_shares(np, weights, described.features, described.is_word, described.is_charged).mean(0)
    return np.asarray(np.floor(mean / mean.sum((1, 2), keepdims=True).clip(1) / STEP) * STEP)

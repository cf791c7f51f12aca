"""Training of the network that gives words their points, with torch."""

from collections.abc import Iterable, Mapping

import numpy as np
import torch

from dlstm.learning.batches import like_lengths
from dlstm.learning.network_training import train_network
from dlstm.support.arrays import Array
from dlstm.support.params import PointsNetworkSettings
from dlstm.wordwise.features import Described
from dlstm.wordwise.network import CENTRE, SPREAD, member_shares, shapes

LEAST_SPREAD = 0.1  # so that a rare feature is not blown up


class Examples:
    """The features of many pairs, without padding. Row 0 stands for it."""

    def __init__(self, batches: Iterable[tuple[Array, Described]]) -> None:
        indices, counts, features, is_charged = [], [], [], []
        for batch, described in batches:
            indices.append(batch)
            counts.append(described.is_word.sum(2))
            features.append(described.features[described.is_word].astype(np.float32))
            is_charged.append(described.is_charged[described.is_word])
        order, lengths = np.concatenate(indices).argsort(), np.concatenate(counts)
        self.counts, self.starts = lengths[order], (1 + lengths.cumsum().reshape(-1, 2) - lengths)[order]
        self.features = np.concatenate([np.zeros_like(features[0][:1]), *features])
        self.is_charged = np.concatenate([[False], *is_charged])

    def batch(self, pairs: Array) -> list[torch.Tensor]:
        places = np.arange(self.counts[pairs].max())
        rows = (self.starts[pairs][..., None] + places) * (places < self.counts[pairs][..., None])
        return list(map(torch.from_numpy, (self.features[rows], rows > 0, self.is_charged[rows])))


def fit_network(
    examples: Examples,
    bounds: Array,
    settings: PointsNetworkSettings,
    seed: int,
    start: Mapping[str, Array] | None = None,
) -> dict[str, Array]:
    random, lengths = np.random.default_rng(seed), examples.counts.max(1)
    matrices = dict(start or _initial(examples.features[1:], settings, random))
    fixed = {name: matrices.pop(name).astype(np.float32) for name in (CENTRE, SPREAD)}
    scaling = {name: torch.from_numpy(values) for name, values in fixed.items()}
    batches = [
        batch for _ in range(settings.epochs) for batch in like_lengths(lengths, settings.batch_size, random)
    ]

    def predict(weights: Mapping[str, torch.Tensor], batch: Array) -> tuple[torch.Tensor, Array]:
        shares = member_shares(torch, {**scaling, **weights}, *examples.batch(batch))
        return 1 - shares.sum((2, 3)), bounds[batch]

    return fixed | train_network(matrices, batches, predict, settings, averages=False)


def _initial(
    features: Array, settings: PointsNetworkSettings, random: np.random.Generator
) -> dict[str, Array]:
    matrices = {
        name: random.normal(0, 0.5 * shape[0] ** -0.5, (settings.members, *shape))
        for name, shape in shapes(features.shape[1], settings.hidden_size).items()
    }
    return {CENTRE: features.mean(0, float), SPREAD: features.std(0, float).clip(LEAST_SPREAD), **matrices}

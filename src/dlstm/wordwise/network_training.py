"""Training of the network that gives words their points, with torch."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import torch

from dlstm.support.arrays import Array
from dlstm.support.params import PointsNetworkSettings
from dlstm.wordwise.features import Described
from dlstm.wordwise.network import CENTRE, SPREAD, member_shares, shapes

WARMUP = 0.1  # the share of the steps over which the learning rate rises. Then it falls to 0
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


def like_lengths(lengths: Array, size: int, random: np.random.Generator) -> Iterator[Array]:
    """Indices in random batches that need little padding."""
    order = np.argsort(lengths * random.uniform(0.7, 1.3, len(lengths)))
    return (order[start : start + size] for start in random.permutation(range(0, len(order), size)))


def train_network(
    examples: Examples,
    bounds: Array,
    settings: PointsNetworkSettings,
    seed: int,
    start: Mapping[str, Array] | None = None,
) -> dict[str, Array]:
    """A prediction within its `bounds`, (pairs, 2), costs nothing."""
    random = np.random.default_rng(seed)
    weights = {
        name: torch.tensor(values, dtype=torch.float32, requires_grad=name not in (CENTRE, SPREAD))
        for name, values in (start or _initial(examples.features[1:], settings, random)).items()
    }
    trained = [values for values in weights.values() if values.requires_grad]
    optimizer = torch.optim.AdamW(trained, settings.learning_rate, weight_decay=settings.weight_decay)
    steps = settings.epochs * -(-len(bounds) // settings.batch_size)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (WARMUP * steps), 1) * (1 - step / steps)
    )
    for _ in range(settings.epochs):
        for batch in like_lengths(examples.counts.max(1), settings.batch_size, random):
            predicted = 1 - member_shares(torch, weights, *examples.batch(batch)).sum((2, 3))
            low, high = torch.from_numpy(bounds[batch].astype(np.float32)).T
            optimizer.zero_grad()
            ((predicted - predicted.detach().clip(low, high)) ** 2).mean().backward()
            optimizer.step()
            schedule.step()
    return {name: values.detach().numpy() for name, values in weights.items()}


def _initial(
    features: Array, settings: PointsNetworkSettings, random: np.random.Generator
) -> dict[str, Array]:
    matrices = {
        name: random.normal(0, 0.5 * shape[0] ** -0.5, (settings.members, *shape))
        for name, shape in shapes(features.shape[1], settings.hidden_size).items()
    }
    return {CENTRE: features.mean(0, float), SPREAD: features.std(0, float).clip(LEAST_SPREAD), **matrices}

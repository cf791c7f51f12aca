"""Fit the network that gives words their points, from pairs of texts."""

import sys
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import torch

from dlstm.lab.corpora.general import GERMAN, OTHER_DEV, SCORED, joined, scored
from dlstm.lab.training.edits import score_bounds, with_scores
from dlstm.lab.training.networks import train_network
from dlstm.lab.training.settings import PointsNetworkSettings, WordwiseSettings
from dlstm.metrics.scores import pearson
from dlstm.models.wordwise.features import Described, describe
from dlstm.models.wordwise.model import SumOverWords
from dlstm.models.wordwise.network import CENTRE, SPREAD, member_shares, shapes
from dlstm.models.wordwise.reading import Reader, Sentence
from dlstm.support.arrays import Array
from dlstm.support.memory import Memory
from dlstm.text.batches import indexed, like_lengths
from dlstm.text.pairs import Corpora, Pair, gold_scores, texts_of

LEAST_SPREAD = 0.1  # so that a rare feature is not blown up


class Readings:
    """Reads each sentence once, however many sets of pairs have it."""

    def __init__(self, reader: Reader) -> None:
        self.reader, self._known = reader, Memory[str, Sentence](sys.maxsize)

    def of(self, pairs: Sequence[Pair]) -> tuple[list[Sentence], Array]:
        texts, indices = indexed(texts_of(pairs))
        return self._known.values(texts, self.reader.read), indices


def fit_points(
    readings: Readings,
    pairs: Sequence[Pair],
    bounds: Array,
    settings: PointsNetworkSettings,
    seed: int,
    start: Mapping[str, Array] | None = None,
) -> SumOverWords:
    """`bounds` has the least and the most that each pair should score, from 0 to 1."""
    language = readings.reader.language
    examples = Examples(describe(*readings.of(pairs), language))
    # A score under 0 becomes 0 in use, so it is no error for a pair that may score 0.
    open_ended = np.column_stack([np.where(bounds[:, 0] > 0, bounds[:, 0], -np.inf), bounds[:, 1]])
    random, lengths = np.random.default_rng(seed), examples.counts.max(1)
    matrices = dict(start or _initial(examples.features[1:], settings, random))
    fixed = {name: matrices.pop(name).astype(np.float32) for name in (CENTRE, SPREAD)}
    scaling = {name: torch.from_numpy(values) for name, values in fixed.items()}
    batches = [
        batch for _ in range(settings.epochs) for batch in like_lengths(lengths, settings.batch_size, random)
    ]

    def predict(weights: Mapping[str, torch.Tensor], batch: Array) -> tuple[torch.Tensor, Array]:
        shares = member_shares(torch, {**scaling, **weights}, *examples.batch(batch))
        return 1 - shares.sum((2, 3)), open_ended[batch]

    return SumOverWords(fixed | train_network(matrices, batches, predict, settings, averages=False), language)


def fit_wordwise(
    readings: Readings, train: Corpora, dev: Corpora, edits: Sequence[Pair], settings: WordwiseSettings
) -> tuple[dict[str, SumOverWords], dict[str, float]]:
    """A `trial` on the training pairs and a `final` fit to both; and the trial's figures on the development pairs."""
    edits = with_scores(edits)
    trial, final = (
        fit_points(readings, [*real, *edits], score_bounds(real, edits), settings.network, settings.seed)
        for real in (scored(train), scored(joined(train, dev)))
    )
    figures = {
        f"{name}_pearson": float(pearson(trial.relatedness(*readings.of(dev[name])), gold_scores(dev[name])))
        for name in (*SCORED, *(OTHER_DEV if readings.reader.language else [GERMAN]))
    }
    return {"trial": trial, "final": final}, figures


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


def _initial(
    features: Array, settings: PointsNetworkSettings, random: np.random.Generator
) -> dict[str, Array]:
    matrices = {
        name: random.normal(0, 0.5 * shape[0] ** -0.5, (settings.members, *shape))
        for name, shape in shapes(features.shape[1], settings.hidden_size).items()
    }
    return {CENTRE: features.mean(0, float), SPREAD: features.std(0, float).clip(LEAST_SPREAD), **matrices}

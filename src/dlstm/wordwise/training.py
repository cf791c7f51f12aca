"""Fit the network that gives words their points, from pairs of texts."""

from collections.abc import Mapping, Sequence

import numpy as np

from dlstm.corpora.pairs import Pair, texts_of
from dlstm.support.arrays import Array
from dlstm.support.params import PointsNetworkSettings
from dlstm.wordwise.features import describe
from dlstm.wordwise.model import SumOverWords, indexed
from dlstm.wordwise.network_training import Examples, train_network
from dlstm.wordwise.reading import Reader, Sentence


class Readings:
    """Reads each sentence once, however many sets of pairs have it."""

    def __init__(self, reader: Reader) -> None:
        self.reader, self._known = reader, dict[str, Sentence]()

    def of(self, pairs: Sequence[Pair]) -> tuple[list[Sentence], Array]:
        texts, indices = indexed(texts_of(pairs))
        new = [text for text in texts if text not in self._known]
        self._known.update(zip(new, self.reader.read(new), strict=True))
        return [self._known[text] for text in texts], indices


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
    return SumOverWords(train_network(examples, open_ended, settings, seed, start), language)

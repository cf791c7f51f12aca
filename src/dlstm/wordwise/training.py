"""Fit the network that gives words their points, from pairs of texts."""

from collections.abc import Mapping, Sequence

import numpy as np

from dlstm.corpora.general import GERMAN, OTHER_DEV, SCORED, joined, scored
from dlstm.corpora.pairs import Corpora, Pair, gold_scores, texts_of
from dlstm.general.edits import score_bounds, with_scores
from dlstm.learning.batches import indexed
from dlstm.metrics.scores import pearson
from dlstm.support.arrays import Array
from dlstm.support.params import PointsNetworkSettings, WordwiseSettings
from dlstm.wordwise.features import describe
from dlstm.wordwise.model import SumOverWords
from dlstm.wordwise.network_training import Examples, fit_network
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
    return SumOverWords(fit_network(examples, open_ended, settings, seed, start), language)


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

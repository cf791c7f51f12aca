"""The `tuned` D-LSTM: the same network with a better recipe, calibration, and entailment heads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dlstm.learning.settings import HeadSettings
from dlstm.learning.stacker import Differences, Stacker
from dlstm.siamese.checkpoint import Checkpoint, Run
from dlstm.siamese.dataset import Dataset, distances, encode_pairs
from dlstm.siamese.entailment import parsed_differences
from dlstm.siamese.scoring import encode_both, predict
from dlstm.support.arrays import Array
from dlstm.support.files import atomic
from dlstm.support.records import read_json, write_json
from dlstm.text.pairs import Pair, stretched
from dlstm.text.sentence import Sentence
from dlstm.text.vectors import WordVectors

NO_CALIBRATION = [[0.0, 1.0], [0.0, 1.0]]


@dataclass(frozen=True)
class Tuned:
    run: Run
    calibrations: list[list[list[float]]]  # for each seed, [xs, ys] within [0, 1]

    def predict(self, data: Dataset, score_range: tuple[float, float]) -> Array:
        """(seeds, pairs)."""
        return self.calibrated(predict(self.run.checkpoint, data), score_range)

    def calibrated(self, raw: Array, score_range: tuple[float, float]) -> Array:
        seeds = zip(raw, self.calibrations, strict=True)
        return stretched(np.stack([np.interp(row, xs, ys) for row, (xs, ys) in seeds]), score_range)

    def save(self, folder: Path) -> None:
        with atomic(folder) as partial:
            self.run.save(partial)
            write_json(partial / "calibrations.json", self.calibrations)

    @classmethod
    def load(cls, folder: Path) -> "Tuned":
        return cls(Run.load(folder), read_json(folder / "calibrations.json"))


def calibration(predicted: Array, targets: Array, bins: int) -> list[list[float]]:
    """Knots [xs, ys] of a rising curve from (0, 0) to (1, 1), through the means of equally full bins."""
    from scipy.optimize import isotonic_regression  # most of a second, which scoring stages can spare

    parts = np.array_split(np.argsort(predicted, kind="stable"), min(bins, len(targets))) if bins else []
    xs = [float(predicted[part].mean()) for part in parts]
    ys = isotonic_regression([targets[part].mean() for part in parts]).x.tolist() if parts else []
    inner = {x: y for x, y in zip(xs, ys, strict=True) if 0 < x < 1}
    return [[0.0, *inner, 1.0], [0.0, *inner.values(), 1.0]]


class Heads:
    """A folder with one head for each seed, or none if the pairs have no labels."""

    def __init__(
        self, folder: Path, checkpoint: Checkpoint, parses: Mapping[str, Sentence], vectors: WordVectors
    ) -> None:
        self._folder, self._checkpoint, self._parses, self._vectors = folder, checkpoint, parses, vectors

    def fit(self, pairs: Sequence[Pair], settings: HeadSettings) -> None:
        labels = [pair.entailment for pair in pairs if pair.entailment]
        with atomic(self._folder) as partial:
            write_json(partial / "labels.json", sorted(set(labels)))
            if labels:
                differences, by_seed = self._inputs(pairs)
                for seed, evidence in by_seed.items():
                    Stacker.fit(differences, evidence, labels, settings, seed).save(partial / str(seed))

    def predict(self, pairs: Sequence[Pair]) -> Array:
        """(seeds, pairs)."""
        differences, by_seed = self._inputs(pairs)
        heads = {seed: Stacker.load(self._folder / str(seed)) for seed in by_seed}
        return np.array(
            [head.likeliest(head.probabilities(differences, by_seed[seed])) for seed, head in heads.items()]
        )

    def _inputs(self, pairs: Sequence[Pair]) -> tuple[Differences, dict[int, Array]]:
        """The pairs' differences, and each seed's distances."""
        encoded = encode_both(
            self._checkpoint, encode_pairs(pairs, self._parses, self._vectors.by_word, (0, 1))
        )
        by_seed = dict(zip(self._checkpoint.seeds, distances(encoded), strict=True))
        return parsed_differences(pairs, self._parses, self._vectors), by_seed

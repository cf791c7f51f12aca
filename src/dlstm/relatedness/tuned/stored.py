"""The trained `tuned` networks with their calibration curves."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dlstm.common.files import atomic, read_json, write_json
from dlstm.common.tensors import Array
from dlstm.relatedness.dataset import Dataset
from dlstm.relatedness.kernel import predict_scores
from dlstm.relatedness.weights import Run


@dataclass(frozen=True)
class Tuned:
    run: Run
    calibrations: list[list[list[float]]]  # for each seed, [xs, ys] within [0, 1]

    def predict(self, data: Dataset, score_range: tuple[float, float]) -> Array:
        """(seeds, pairs)."""
        low, high = score_range
        raw = predict_scores(self.run.checkpoint, data, (0, 1))
        return np.stack(
            [
                low + (high - low) * np.interp(own, xs, ys)
                for own, (xs, ys) in zip(raw, self.calibrations, strict=True)
            ]
        )

    def save(self, folder: Path) -> None:
        with atomic(folder) as partial:
            self.run.save(partial)
            write_json(partial / "calibrations.json", self.calibrations)

    @classmethod
    def load(cls, folder: Path) -> "Tuned":
        return cls(Run.load(folder), read_json(folder / "calibrations.json"))

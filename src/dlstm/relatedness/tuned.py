"""The `tuned` D-LSTM: the same network with a better recipe, calibration, and entailment heads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.optimize import isotonic_regression

from dlstm.relatedness.checkpoint import Checkpoint, Run
from dlstm.relatedness.dataset import Dataset
from dlstm.relatedness.scoring import predict
from dlstm.relatedness.training import train
from dlstm.support.arrays import Array
from dlstm.support.files import atomic, read_json, write_json
from dlstm.support.params import Device, TunedSettings


@dataclass(frozen=True)
class Tuned:
    run: Run
    calibrations: list[list[list[float]]]  # for each seed, [xs, ys] within [0, 1]

    def predict(self, data: Dataset, score_range: tuple[float, float]) -> Array:
        """(seeds, pairs)."""
        low, high = score_range
        raw = predict(self.run.checkpoint, data)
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


def train_tuned(
    data: Dataset, dev: Dataset, encoder: str, settings: TunedSettings, seeds: Sequence[int], device: Device
) -> Tuned:
    scale, inputs = np.float32(settings.vector_scale), data.sentences.vectors.shape[1]
    scaled = [
        replace(each, sentences=each.sentences._replace(vectors=each.sentences.vectors * scale))
        for each in (data, dev)
    ]
    start = Checkpoint.initial(encoder, inputs, settings.network, settings.alpha, seeds)
    run = train(start, scaled[0], scaled[1], settings.training, device)
    run = replace(run, checkpoint=run.checkpoint.for_plain_vectors(settings.vector_scale))
    predictions = predict(run.checkpoint, dev)
    return Tuned(run, [calibration(own, dev.targets, settings.calibration_bins) for own in predictions])


def calibration(predicted: Array, targets: Array, bins: int) -> list[list[float]]:
    """Knots [xs, ys] of a rising curve from (0, 0) to (1, 1), through the means of equally full bins."""
    parts = np.array_split(np.argsort(predicted, kind="stable"), min(bins, len(targets))) if bins else []
    xs = [float(predicted[part].mean()) for part in parts]
    ys = isotonic_regression([targets[part].mean() for part in parts]).x.tolist() if parts else []
    inner = {x: y for x, y in zip(xs, ys, strict=True) if 0 < x < 1}
    return [[0.0, *inner, 1.0], [0.0, *inner.values(), 1.0]]

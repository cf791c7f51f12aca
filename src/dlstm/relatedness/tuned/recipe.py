"""Train and calibrate the `tuned` D-LSTM."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import isotonic_regression

from dlstm.common.tensors import Array
from dlstm.relatedness.dataset import Dataset
from dlstm.relatedness.kernel import predict_scores
from dlstm.relatedness.settings import Device
from dlstm.relatedness.training import train
from dlstm.relatedness.tuned.settings import TunedSettings
from dlstm.relatedness.tuned.stored import Tuned
from dlstm.relatedness.weights import Checkpoint, initial_weights


def train_tuned(
    data: Dataset, dev: Dataset, settings: TunedSettings, seeds: Sequence[int], device: Device
) -> Tuned:
    scale, inputs = np.float32(settings.vector_scale), data.sentences.vectors.shape[1]
    scaled = [
        replace(each, sentences=each.sentences._replace(vectors=each.sentences.vectors * scale))
        for each in (data, dev)
    ]
    start = Checkpoint(
        initial_weights(inputs, settings.network, seeds), settings.alpha, list(seeds), [0] * len(seeds)
    )
    run = train(start, scaled[0], scaled[1], settings.training, device)
    run.checkpoint.weights[:, :inputs] *= scale  # folded into W, so that the model reads plain vectors
    predictions = predict_scores(run.checkpoint, dev, (0, 1))
    return Tuned(run, [calibration(own, dev.targets, settings.calibration_bins) for own in predictions])


def calibration(predicted: Array, targets: Array, bins: int) -> list[list[float]]:
    """Knots [xs, ys] of a rising curve from (0, 0) to (1, 1), through the means of equally full bins."""
    parts = np.array_split(np.argsort(predicted, kind="stable"), min(bins, len(targets))) if bins else []
    xs = [float(predicted[part].mean()) for part in parts]
    ys = isotonic_regression([targets[part].mean() for part in parts]).x.tolist() if parts else []
    inner = {x: y for x, y in zip(xs, ys, strict=True) if 0 < x < 1}
    return [[0.0, *inner, 1.0], [0.0, *inner.values(), 1.0]]

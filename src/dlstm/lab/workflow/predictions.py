"""Predictions and training curves as pandas frames. Predictions have one row per model, seed and pair."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from dlstm.corpora.pairs import Pair
from dlstm.support.arrays import Array
from dlstm.support.files import atomic


def write_predictions(
    path: Path, predictions: Mapping[str, Array], seeds: Sequence[int], pairs: Sequence[Pair]
) -> None:
    """`predictions` holds a (seeds, pairs) array for each model."""
    rows = pd.MultiIndex.from_product([seeds, [pair.id for pair in pairs]], names=["seed", "id"])
    frames = {model: pd.DataFrame({"prediction": own.ravel()}, rows) for model, own in predictions.items()}
    with atomic(path) as partial:
        pd.concat(frames, names=["model"]).reset_index().to_parquet(partial, index=False)


def read_predictions(path: Path) -> dict[str, Array]:
    return {
        str(model): rows["prediction"].to_numpy().reshape(rows["seed"].nunique(), -1)
        for model, rows in pd.read_parquet(path).groupby("model", sort=False)
    }


def write_csv(path: Path, frame: pd.DataFrame) -> None:
    """With six decimals, like the metrics."""
    with atomic(path) as partial:
        frame.round(6).to_csv(partial, index=False, lineterminator="\n")


def curve(dev_pearson: Array) -> pd.DataFrame:
    """(seeds, epochs) as a row for each epoch: the mean, and the standard deviation, which one seed lacks."""
    seeds, epochs = dev_pearson.shape
    deviation = dev_pearson.std(0, ddof=1) if seeds > 1 else float("nan")
    return pd.DataFrame({"epoch": range(1, epochs + 1), "dev_pearson": dev_pearson.mean(0), "std": deviation})

"""Per-pair predictions as Parquet: one row per model, seed and pair."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from dlstm.common.files import atomic
from dlstm.common.tensors import Array


def write_predictions(
    path: Path, predictions: Mapping[str, Array], seeds: Sequence[int], ids: Sequence[str]
) -> None:
    """`predictions` holds a (seeds, pairs) array for each model."""
    columns = {"seed": np.repeat(seeds, len(ids)), "id": list(ids) * len(seeds)}
    tables = [
        pa.table({"model": [model] * values.size, **columns, "prediction": values.ravel()})
        for model, values in predictions.items()
    ]
    with atomic(path) as partial:
        pq.write_table(pa.concat_tables(tables), partial)


def read_predictions(path: Path) -> dict[str, Array]:
    table = pq.ParquetFile(path).read()
    seeds = len(table["seed"].unique())
    return {
        model: table.filter(pc.field("model") == model)["prediction"].to_numpy().reshape(seeds, -1)
        for model in table["model"].unique().to_pylist()
    }

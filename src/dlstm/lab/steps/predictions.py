"""The one form in which every system's predictions are stored: a row for each system, seed, set and pair.

A file carries a hash of each set's pairs, and is read only for those very pairs. Predictions on the
development pairs come from nothing that was fitted to them, beyond the choice of the epoch.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from dlstm.lab import paths
from dlstm.support.arrays import Array
from dlstm.support.errors import DlstmError
from dlstm.support.files import atomic
from dlstm.text.pairs import Pair, Splits

FORMAT_VERSION = 1
COLUMNS = pa.schema(
    {
        "system": pa.string(),
        "seed": pa.int64(),
        "set": pa.string(),
        "id": pa.string(),
        "prediction": pa.float64(),
        "label": pa.string(),
        "seen": pa.bool_(),
    }
)
HEADLINE = ("malstm", "dlstm", "tuned")
VARIANTS, PEERS = "variants", "peers"  # two of the groups, each of which is one stage's file


@dataclass(frozen=True)
class Predicted:
    """By one system, for one set of pairs."""

    seeds: Sequence[int]  # [0] where no seed plays a part
    scores: Array  # (seeds, pairs)
    labels: Array | None = None  # (seeds, pairs)
    seen: Array | None = None  # (pairs,) whether it learned from each, if that is known

    def of_seed(self, seed: int) -> "Predicted":
        one = [list(self.seeds).index(seed)]
        return Predicted(
            [seed], self.scores[one], None if self.labels is None else self.labels[one], self.seen
        )


Systems = dict[str, dict[str, Predicted]]  # by system, then by set


def write_predictions(path: Path, systems: Systems, sets: Splits) -> None:
    """Of those sets that are in `sets`."""
    parts = [
        _rows(system, name, predicted, sets[name])
        for system, by_set in systems.items()
        for name, predicted in by_set.items()
        if name in sets
    ]
    header = {"format_version": FORMAT_VERSION, "pairs": {name: _hashed(own) for name, own in sets.items()}}
    table = pa.concat_tables([COLUMNS.empty_table(), *parts])
    with atomic(path) as partial:
        pq.write_table(table.replace_schema_metadata({"dlstm": json.dumps(header)}), partial)


def read_predictions(path: Path, sets: Splits) -> Systems:
    """For those of `sets` that the file has."""
    table = pq.ParquetFile(path).read()
    header = json.loads(table.schema.metadata[b"dlstm"])
    if header["format_version"] > FORMAT_VERSION:
        raise DlstmError(
            f"{path} has format {header['format_version']}, newer than this dlstm. Upgrade dlstm."
        )
    for name in sets.keys() & header["pairs"].keys():
        if table.num_rows and header["pairs"][name] != _hashed(sets[name]):
            raise DlstmError(
                f"{path} was made for other pairs than the set {name} has now. Run the workflow again. If no "
                "stage writes that file any more, delete it."
            )
    systems: Systems = {}
    for (system, name), rows in table.to_pandas().groupby(["system", "set"], sort=False):
        if name in sets:
            seeds, labels, seen = (rows[key].dropna() for key in ("seed", "label", "seen"))
            shape = (-1, len(sets[name]))
            systems.setdefault(system, {})[name] = Predicted(
                seeds.unique().tolist(),
                rows["prediction"].to_numpy().reshape(shape),
                labels.to_numpy(object).reshape(shape) if len(labels) else None,
                seen.to_numpy(bool).reshape(shape)[0] if len(seen) else None,
            )
    return systems


def write_group(group: str, systems: Systems, sets: Splits) -> None:
    """Where every table looks for systems. The development pairs have a file of their own, for what chooses."""
    for part, own in _parts(sets).items():
        write_predictions(paths.predictions(part, group), systems, own)


def read_group(group: str, sets: Splits, folder: Path = Path()) -> Systems:
    files = (folder / paths.predictions(part, group) for part in _parts(sets))
    return _joined(read_predictions(file, sets) for file in files if file.exists())


def read_groups(sets: Splits, folder: Path = Path()) -> dict[str, Systems]:
    """Every system that any stage has written, by group. A peer whose name is taken becomes `peer: NAME`."""
    places = (folder / paths.PREDICTIONS / part for part in _parts(sets))
    names = {file.stem for place in places for file in place.glob("*.parquet")}
    order = [*sorted(names - {VARIANTS, PEERS}), VARIANTS]
    groups = {name: read_group(name, sets, folder) for name in order}
    taken = {"tfidf", *(system for systems in groups.values() for system in systems)}
    peers = read_group(PEERS, sets, folder)
    return groups | {PEERS: {f"peer: {name}" if name in taken else name: own for name, own in peers.items()}}


def all_systems(groups: Mapping[str, Systems]) -> Systems:
    """The paper's models come first, and the peers last."""
    systems = _joined(groups.values())
    return {name: systems[name] for name in HEADLINE if name in systems} | systems


def _parts(sets: Splits) -> dict[str, Splits]:
    parts: dict[str, dict[str, Sequence[Pair]]] = {}
    for name, pairs in sets.items():
        parts.setdefault("dev" if name == "dev" else "test", {})[name] = pairs
    return dict(parts)


def _joined(parts: Iterable[Systems]) -> Systems:
    systems: Systems = {}
    for part in parts:
        for system, by_set in part.items():
            systems.setdefault(system, {}).update(by_set)
    return systems


def _rows(system: str, name: str, predicted: Predicted, pairs: Sequence[Pair]) -> pa.Table:
    count, seeds = predicted.scores.size, len(predicted.seeds)
    columns = [
        [system] * count,
        np.repeat(predicted.seeds, len(pairs)),
        [name] * count,
        [pair.id for pair in pairs] * seeds,
        predicted.scores.ravel().astype(float),
        [None] * count if predicted.labels is None else predicted.labels.ravel().tolist(),
        [None] * count if predicted.seen is None else np.tile(predicted.seen, seeds),
    ]
    return pa.table(columns, schema=COLUMNS)


def _hashed(pairs: Sequence[Pair]) -> str:
    rows = [(*astuple(pair)[:3], float(pair.score), pair.entailment) for pair in pairs]
    return hashlib.sha256(json.dumps(rows).encode()).hexdigest()

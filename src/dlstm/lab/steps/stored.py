"""The pairs, parses and predictions that travel between stages."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, fields
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import TypeAdapter

from dlstm.files.writing import write_rows
from dlstm.lab import paths
from dlstm.siamese.dataset import Dataset
from dlstm.support.arrays import Array
from dlstm.support.files import atomic, write_bytes, write_text
from dlstm.support.records import read_json, write_json
from dlstm.text.chunked import ChunkedPair
from dlstm.text.pairs import ALL_SPLITS, Pair, Splits
from dlstm.text.sentence import Sentence


def write_pairs(path: Path, pairs: Sequence[Pair]) -> None:
    schema = pa.schema(
        {field.name: pa.float64() if field.name == "score" else pa.string() for field in fields(Pair)}
    )
    with atomic(path) as partial:
        pq.write_table(pa.Table.from_pylist([asdict(pair) for pair in pairs], schema), partial)


def read_pairs(path: Path) -> list[Pair]:
    return [Pair(**row) for row in pq.ParquetFile(path).read().to_pylist()]


def write_splits(splits: Splits, score_range: Sequence[float]) -> None:
    for name in ALL_SPLITS:
        write_pairs(paths.pairs(name), splits[name])
    write_json(paths.SCORE_RANGE, list(score_range))


def read_split(name: str) -> list[Pair]:
    return read_pairs(paths.pairs(name))


def read_score_range() -> tuple[float, float]:
    low, high = read_json(paths.SCORE_RANGE)
    return low, high


def write_parses(path: Path, parses: Mapping[str, Sentence]) -> None:
    rows = [{"text": text, **vars(parse), "mask": parse.mask} for text, parse in parses.items()]
    with atomic(path) as partial:
        pq.write_table(pa.Table.from_pylist(rows), partial)


def read_parses(path: Path) -> dict[str, Sentence]:
    names = [field.name for field in fields(Sentence)]
    rows = pq.ParquetFile(path).read(["text", *names]).to_pylist()
    return {row["text"]: Sentence(*(row[name] for name in names)) for row in rows}


def write_chunked(path: Path, pairs: list[ChunkedPair]) -> None:
    write_bytes(path, TypeAdapter(list[ChunkedPair]).dump_json(pairs))


def read_chunked(path: Path) -> list[ChunkedPair]:
    return TypeAdapter(list[ChunkedPair]).validate_json(path.read_bytes())


def read_corpora(folder: Path) -> dict[str, list[Pair]]:
    return {file.stem: read_pairs(file) for file in sorted(folder.glob("*.parquet"))}


def read_encoded(*splits: str) -> dict[str, Dataset]:
    return {split: Dataset.load(paths.encoded(split)) for split in splits}


def read_sets(*splits: str, further: bool = False) -> dict[str, list[Pair]]:
    """These splits, and with `further` each of `test_sets` after them."""
    names = read_json(paths.TEST_SET_NAMES) if further else ()
    return {split: read_split(split) for split in splits} | {
        name: read_pairs(paths.test_set(name)) for name in names
    }


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As CSV with six decimals, in which text stays text."""
    rounded = ([round(cell, 6) if isinstance(cell, float) else cell for cell in row] for row in rows)
    with atomic(path) as partial, partial.open("wb") as stream:
        write_rows(stream, ".csv", columns, rounded, list)


def leave_empty(*outputs: Path) -> None:
    """For a stage that has nothing to do, since DVC wants its outputs all the same."""
    for output in outputs:
        write_text(
            output if output.suffix else output / ".gitkeep", "{}\n" if output.suffix == ".json" else ""
        )


def flattened(params: object, prefix: str = "") -> Iterator[tuple[str, object]]:
    """Each value under its dotted key."""
    if isinstance(params, dict):
        for key, value in params.items():
            yield from flattened(value, f"{prefix}.{key}".lstrip("."))
    else:
        yield prefix, params


def write_csv(path: Path, frame: pd.DataFrame) -> None:
    """With six decimals, like the metrics."""
    with atomic(path) as partial:
        frame.round(6).to_csv(partial, index=False, lineterminator="\n")


def curve(dev_pearson: Array) -> pd.DataFrame:
    """(seeds, epochs) as a row for each epoch: the mean, and the standard deviation, which one seed lacks."""
    seeds, epochs = dev_pearson.shape
    deviation = dev_pearson.std(0, ddof=1) if seeds > 1 else float("nan")
    return pd.DataFrame({"epoch": range(1, epochs + 1), "dev_pearson": dev_pearson.mean(0), "std": deviation})

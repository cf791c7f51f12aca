"""Read the sets. Systems get the test pairs as `inputs`, without their gold links."""

from dataclasses import replace
from pathlib import Path

from dlstm.config import Params
from dlstm.corpora.chunked import write_chunked
from dlstm.corpora.ists import read_ists
from dlstm.stage import run_stage

DATA = Path("data/ists")


def main(params: Params) -> None:
    for dataset in params.ists.datasets:
        train, test = (read_ists(Path("data/raw/ists"), dataset, split) for split in ("train", "test"))
        for name, pairs in {
            "train": train,
            "test": test,
            "inputs": [replace(pair, links=[]) for pair in test],
        }.items():
            write_chunked(DATA / name / f"{dataset}.json", pairs)


if __name__ == "__main__":
    run_stage(main)

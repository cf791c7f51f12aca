"""Chunk the sentences for the system-chunks scenario."""

from dataclasses import replace
from pathlib import Path

from dlstm.alignment.chunking import chunk
from dlstm.config import Params
from dlstm.corpora.chunked import read_chunked, write_chunked
from dlstm.stage import run_stage
from dlstm.text.sentence import read_parses

DATA = Path("data/ists")


def main(params: Params) -> None:
    parses = read_parses(DATA / "parses.parquet")
    for dataset in params.ists.datasets:
        for split in ("train", "inputs"):
            pairs = [
                replace(pair, chunks=(chunk(parses[pair.texts[0]]), chunk(parses[pair.texts[1]])), links=[])
                for pair in read_chunked(DATA / split / f"{dataset}.json")
            ]
            write_chunked(DATA / "chunked" / dataset / f"{split}.json", pairs)


if __name__ == "__main__":
    run_stage(main)

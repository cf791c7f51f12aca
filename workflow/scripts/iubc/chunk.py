"""Chunk the sentences for the system-chunks scenario."""

from dataclasses import replace

from dlstm.alignment.chunking import chunk
from dlstm.corpora.chunked import read_chunked, write_chunked
from dlstm.support import paths
from dlstm.support.params import Params
from dlstm.support.stage import run_stage
from dlstm.text.sentence import read_parses


def main(params: Params) -> None:
    parses = read_parses(paths.ISTS_PARSES)
    for dataset in params.ists.datasets:
        for split in ("train", "inputs"):
            pairs = [
                replace(pair, chunks=(chunk(parses[pair.texts[0]]), chunk(parses[pair.texts[1]])), links=[])
                for pair in read_chunked(paths.ists_pairs(split, dataset))
            ]
            write_chunked(paths.chunked(split, dataset), pairs)


if __name__ == "__main__":
    run_stage(main)

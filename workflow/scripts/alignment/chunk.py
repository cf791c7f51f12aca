"""Chunk the sentences for the system-chunks scenario."""

from dataclasses import replace

from dlstm.alignment.chunking import chunk
from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import leave_empty, read_chunked, read_parses, write_chunked


def main(params: Params) -> None:
    if not params.ists.datasets:
        return leave_empty(paths.ISTS_CHUNKED)
    parses = read_parses(paths.ISTS_PARSES)
    for dataset in params.ists.datasets:
        for split in ("train", "inputs"):
            pairs = [
                replace(pair, chunks=(chunk(parses[pair.texts[0]]), chunk(parses[pair.texts[1]])), links=[])
                for pair in read_chunked(paths.ists_pairs(split, dataset))
            ]
            write_chunked(paths.chunked(split, dataset), pairs)

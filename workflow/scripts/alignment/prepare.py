"""Read the sets. Systems get the test pairs as `inputs`, without their gold links."""

from dataclasses import replace

from dlstm.corpora.wa import read_ists
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.stored import write_chunked
from dlstm.support.params import Params


def main(params: Params) -> None:
    for dataset in params.ists.datasets:
        train, test = (read_ists(paths.RAW_ISTS, dataset, split) for split in ("train", "test"))
        inputs = [replace(pair, links=[]) for pair in test]
        for split, pairs in {"train": train, "test": test, "inputs": inputs}.items():
            write_chunked(paths.ists_pairs(split, dataset), pairs)

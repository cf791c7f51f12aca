"""Read the sets. Systems get the test pairs as `inputs`, without their gold links."""

from dataclasses import replace

from dlstm.files.own import read_own_alignments
from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import leave_empty, write_chunked
from dlstm.support.records import write_metrics
from dlstm.text.chunked import split_off
from dlstm.text.wa import read_ists

DEV_SHARE = 0.2  # of the training pairs, since the task has no development set


def main(params: Params) -> None:
    leave_empty(paths.ISTS_PREDICTIONS)  # later stages depend on this folder, even with no set
    if not params.ists.datasets:
        for split in ("train", "test", "inputs", "fit", "dev"):
            write_chunked(paths.ists_pairs(split, params.curves.dataset), [])
    sizes = {}
    for dataset in params.ists.datasets:
        if dataset == "own":
            fit, dev, test = read_own_alignments(params.own).values()
            train = fit + dev
        else:
            train, test = (read_ists(paths.RAW_ISTS, dataset, split) for split in ("train", "test"))
            fit, dev = split_off(train, DEV_SHARE, seed=1)
        inputs = [replace(pair, links=[]) for pair in test]
        for split, pairs in {"train": train, "test": test, "inputs": inputs, "fit": fit, "dev": dev}.items():
            write_chunked(paths.ists_pairs(split, dataset), pairs)
        sizes[dataset] = {"train": len(train), "test": len(test)}
    write_metrics(paths.ISTS_PAIR_COUNTS, sizes)

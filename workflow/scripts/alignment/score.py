"""Score every system's .wa files, and the chunkers, against the gold test sets."""

import numpy as np

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.alignments import SystemOutputs, confusion_matrix
from dlstm.lab.steps.stored import read_chunked
from dlstm.metrics.ists import chunk_f1
from dlstm.support.records import write_metrics
from dlstm.text.chunked import headline_sets


def main(params: Params) -> None:
    outputs = {str(dataset): SystemOutputs.read(dataset) for dataset in params.ists.datasets}
    write_metrics(paths.ISTS_SCORES, {dataset: own.scores() for dataset, own in outputs.items()})
    on_dev = {dataset: SystemOutputs.read(dataset, "dev").scores() for dataset in headline_sets(outputs)}
    write_metrics(paths.ISTS_DEV_SCORES, on_dev)
    recent = [outputs[dataset] for dataset in headline_sets(outputs)]
    write_metrics(
        paths.ISTS_CONFUSION, {system: confusion_matrix(system, recent) for system in ("run2", "best")}
    )
    chunking = {}
    for dataset, own in outputs.items():
        chunking[dataset] = {"rules": chunk_f1(own.gold, read_chunked(paths.chunked("inputs", dataset)))}
        if "best" in own.systems:
            learned = (read_chunked(paths.best_chunks(dataset, seed)) for seed in params.seeds)
            chunking[dataset]["best"] = float(np.mean([chunk_f1(own.gold, pairs) for pairs in learned]))
    write_metrics(paths.ISTS_CHUNKING, chunking)

"""Train `best` on a part of the training pairs, and apply it to the rest. One seed: this takes minutes."""

from dataclasses import replace

from dlstm.alignment.best.model import BestAligner
from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.alignments import write_prediction
from dlstm.lab.steps.stored import leave_empty, read_chunked, read_parses
from dlstm.support.device import small_network_device
from dlstm.text.chunked import headline_sets
from dlstm.text.vectors import WordVectors


def main(params: Params) -> None:
    if not params.ists.datasets:
        return leave_empty(paths.BEST_DEV_PREDICTIONS)
    datasets, seed = sorted(headline_sets(params.ists.datasets)), params.seeds[0]
    pairs = [pair for dataset in datasets for pair in read_chunked(paths.ists_pairs("fit", dataset))]
    parses, vectors = read_parses(paths.ISTS_PARSES), WordVectors.load(paths.JOINT_VECTORS)
    model, _ = BestAligner.fit(pairs, parses, vectors, params.best, seed, small_network_device(params.device))
    for dataset in datasets:
        dev = [replace(pair, links=[]) for pair in read_chunked(paths.ists_pairs("dev", dataset))]
        labelled = model.predict(dev, parses, vectors, own_chunks=False)
        write_prediction(paths.BEST_DEV_PREDICTIONS / dataset, "best", "gold", seed, labelled)

"""Train the `best` aligner with one seed, on all the 2016 training sets together."""

from dlstm.alignment.best.model import BestAligner
from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import leave_empty, read_chunked, read_parses
from dlstm.support.device import small_network_device
from dlstm.text.chunked import headline_sets
from dlstm.text.vectors import WordVectors


def main(params: Params, seed: int) -> None:
    if not params.ists.datasets:
        return leave_empty(paths.best(seed), paths.best_control(seed))
    files = [paths.ists_pairs("train", dataset) for dataset in headline_sets(params.ists.datasets)]
    pairs = [pair for file in sorted(files) for pair in read_chunked(file)]
    parses, vectors = read_parses(paths.ISTS_PARSES), WordVectors.load(paths.JOINT_VECTORS)
    model, control = BestAligner.fit(
        pairs, parses, vectors, params.best, seed, small_network_device(params.device)
    )
    model.save(paths.best(seed))
    control.save(paths.best_control(seed))

"""Train the `best` aligner with one seed, on all the 2016 training sets together."""

from dlstm.alignment.learned.model import BestAligner
from dlstm.corpora.chunked import of_2016, read_chunked
from dlstm.support import paths
from dlstm.support.device import small_network_device
from dlstm.support.params import Params
from dlstm.support.stage import run_stage
from dlstm.text.sentence import read_parses
from dlstm.text.word_vectors import WordVectors


def main(params: Params, seed: int) -> None:
    files = [paths.ists_pairs("train", dataset) for dataset in of_2016(params.ists.datasets)]
    pairs = [pair for file in sorted(files) for pair in read_chunked(file)]
    parses, vectors = read_parses(paths.ISTS_PARSES), WordVectors.load(paths.JOINT_VECTORS)
    model, control = BestAligner.fit(
        pairs, parses, vectors, params.best, seed, small_network_device(params.device)
    )
    model.save(paths.best(seed))
    control.save(paths.best_control(seed))


if __name__ == "__main__":
    run_stage(main)

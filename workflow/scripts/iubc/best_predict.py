"""Apply the `best` aligner to the 2016 test pairs, and label its links again without lexical features."""

from dlstm.alignment.evaluation import CONTROL, SCENARIOS, write_prediction
from dlstm.alignment.learned.model import BestAligner
from dlstm.corpora.chunked import of_2016, read_chunked, write_chunked
from dlstm.learning.trees import Trees
from dlstm.support import paths
from dlstm.support.params import Params
from dlstm.support.stage import run_stage
from dlstm.text.sentence import read_parses
from dlstm.text.word_vectors import WordVectors


def main(params: Params) -> None:
    parses, vectors = read_parses(paths.ISTS_PARSES), WordVectors.load(paths.JOINT_VECTORS)
    for seed in params.seeds:
        model, control = BestAligner.load(paths.best(seed)), Trees.load(paths.best_control(seed))
        for dataset in of_2016(params.ists.datasets):
            inputs, folder = (
                read_chunked(paths.ists_pairs("inputs", dataset)),
                paths.BEST_PREDICTIONS / dataset,
            )
            for scenario in SCENARIOS:
                pairs = model.predict(inputs, parses, vectors, own_chunks=scenario == "system")
                write_prediction(folder, "best", scenario, seed, pairs)
                write_prediction(
                    folder, CONTROL, scenario, seed, model.labeller.label_by(control, pairs, vectors)
                )
                if scenario == "system":
                    write_chunked(paths.best_chunks(dataset, seed), pairs)


if __name__ == "__main__":
    run_stage(main)

"""Apply the `best` aligner to the 2016 test pairs, and label its links again without lexical features."""

from dlstm.alignment.best.model import BestAligner
from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.alignments import CONTROL, SCENARIOS, write_prediction
from dlstm.lab.steps.stored import leave_empty, read_chunked, read_parses, write_chunked
from dlstm.learning.trees import Trees
from dlstm.text.chunked import headline_sets
from dlstm.text.vectors import WordVectors


def main(params: Params) -> None:
    if not params.ists.datasets:
        return leave_empty(paths.BEST_PREDICTIONS)
    parses, vectors = read_parses(paths.ISTS_PARSES), WordVectors.load(paths.JOINT_VECTORS)
    for seed in params.seeds:
        model, control = BestAligner.load(paths.best(seed)), Trees.load(paths.best_control(seed))
        for dataset in headline_sets(params.ists.datasets):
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

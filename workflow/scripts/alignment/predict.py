"""Label one set's aligned test pairs with each run, and write them and the baseline as .wa files."""

from dlstm.alignment.joint.model import CELLS, JointModel
from dlstm.alignment.paper import align_on_shared_tokens
from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.alignments import SCENARIOS, write_prediction
from dlstm.lab.steps.stored import read_chunked
from dlstm.text.vectors import WordVectors


def main(params: Params, dataset: str) -> None:
    vectors, folder = WordVectors.load(paths.JOINT_VECTORS), paths.ISTS_PREDICTIONS / dataset
    for scenario in SCENARIOS:
        pairs = read_chunked(paths.aligned(dataset, scenario))
        write_prediction(folder, "baseline", scenario, 0, map(align_on_shared_tokens, pairs))
        for run in CELLS:
            model = JointModel.load(paths.joint(dataset, run))
            for seed, labelled in zip(params.seeds, model.label(pairs, vectors), strict=True):
                write_prediction(folder, run, scenario, seed, labelled)

"""Train one run's joint model on one set."""

from dlstm.alignment.joint.data import Segments
from dlstm.alignment.joint.model import CELLS, JointModel
from dlstm.corpora.chunked import read_chunked
from dlstm.support import paths
from dlstm.support.device import small_network_device
from dlstm.support.params import Params
from dlstm.support.stage import run_stage
from dlstm.text.word_vectors import WordVectors


def main(params: Params, dataset: str, run: str) -> None:
    vectors, device = WordVectors.load(paths.JOINT_VECTORS), small_network_device(params.device)
    data = Segments.build(read_chunked(paths.aligned(dataset, run)), vectors)
    model = JointModel(CELLS[run], vectors.dimension, params.joint, params.seeds, device)
    model.fit(data).save(paths.joint(dataset, run))


if __name__ == "__main__":
    run_stage(main)

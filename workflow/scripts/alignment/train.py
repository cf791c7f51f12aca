"""Train one run's joint model on one set."""

from dlstm.alignment.joint.data import Segments
from dlstm.alignment.joint.model import CELLS, JointModel
from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_chunked
from dlstm.support.device import small_network_device
from dlstm.text.vectors import WordVectors


def main(params: Params, dataset: str, run: str) -> None:
    vectors, device = WordVectors.load(paths.JOINT_VECTORS), small_network_device(params.device)
    data = Segments.build(read_chunked(paths.aligned(dataset, run)), vectors)
    model = JointModel(CELLS[run], vectors.dimension, params.joint, params.seeds, device)
    model.fit(data).save(paths.joint(dataset, run))

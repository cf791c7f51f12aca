"""Cross-validate the joint model, epoch by epoch."""

from dlstm.alignment.joint.data import Cell, Segments
from dlstm.alignment.paper import learning_curves
from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import leave_empty, read_chunked
from dlstm.support.device import small_network_device
from dlstm.support.records import write_metrics
from dlstm.text.vectors import WordVectors


def main(params: Params, cell: Cell) -> None:
    if not (pairs := read_chunked(paths.ists_pairs("train", params.curves.dataset))):
        return leave_empty(paths.fold_curves(cell))
    vectors, device = WordVectors.load(paths.JOINT_VECTORS), small_network_device(params.device)
    data = Segments.build(pairs, vectors)
    curves = learning_curves(cell, data, params.joint, params.curves, params.seeds[0], device)
    write_metrics(paths.fold_curves(cell), {**curves, "device": device})

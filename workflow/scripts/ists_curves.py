"""Cross-validate the joint model, epoch by epoch."""

from pathlib import Path

from dlstm.alignment.cross_validation import learning_curves
from dlstm.alignment.joint_data import Segments
from dlstm.alignment.joint_network import Cell
from dlstm.common.device import choose_device
from dlstm.common.files import write_metrics
from dlstm.config import Params
from dlstm.corpora.chunked import read_chunked
from dlstm.stage import run_stage
from dlstm.text.word_vectors import WordVectors

DATA = Path("data/ists")


def main(params: Params, cell: Cell) -> None:
    vectors = WordVectors.load(DATA / "joint_vectors.safetensors")
    data = Segments.build(read_chunked(DATA / "train" / f"{params.curves.dataset}.json"), vectors)
    curves = learning_curves(
        cell, data, params.joint, params.curves, params.seeds[0], choose_device(params.device)
    )
    write_metrics(DATA / f"curves/{cell}.json", curves)


if __name__ == "__main__":
    run_stage(main)

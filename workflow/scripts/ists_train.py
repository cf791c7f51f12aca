"""Train one run's joint model on one set."""

from pathlib import Path

from dlstm.alignment.joint_data import Segments
from dlstm.alignment.joint_model import CELLS, JointModel
from dlstm.common.device import choose_device
from dlstm.config import Params
from dlstm.corpora.chunked import read_chunked
from dlstm.stage import run_stage
from dlstm.text.word_vectors import WordVectors

DATA = Path("data/ists")


def main(params: Params, dataset: str, run: str) -> None:
    vectors = WordVectors.load(DATA / "joint_vectors.safetensors")
    data = Segments.build(read_chunked(DATA / "aligned" / dataset / f"{run}.json"), vectors)
    model = JointModel(
        CELLS[run], vectors.dimension, params.joint, params.seeds, choose_device(params.device)
    )
    model.fit(data).save(Path(f"models/ists/joint/{dataset}/{run}.safetensors"))


if __name__ == "__main__":
    run_stage(main)

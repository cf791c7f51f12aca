"""Train the `best` aligner with one seed, on all the 2016 training sets together."""

from pathlib import Path

from dlstm.alignment.best.model import BestAligner
from dlstm.common.device import choose_device
from dlstm.config import Params
from dlstm.corpora.chunked import read_chunked
from dlstm.stage import run_stage
from dlstm.text.sentence import read_parses
from dlstm.text.word_vectors import WordVectors

DATA = Path("data/ists")


def main(params: Params, seed: int) -> None:
    pairs = [pair for file in sorted(DATA.glob("train/2016-*.json")) for pair in read_chunked(file)]
    parses, vectors = (
        read_parses(DATA / "parses.parquet"),
        WordVectors.load(DATA / "joint_vectors.safetensors"),
    )
    BestAligner.fit(pairs, parses, vectors, params.best, seed, choose_device(params.device)).save(
        Path(f"models/ists/best/{seed}")
    )


if __name__ == "__main__":
    run_stage(main)

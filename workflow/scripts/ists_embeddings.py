"""Look up the vectors of the aligner and of the joint model."""

from pathlib import Path

from dlstm.common.files import write_metrics
from dlstm.config import Params
from dlstm.stage import run_stage
from dlstm.text.sentence import read_parses
from dlstm.text.vectors import coverage, load_vectors
from dlstm.text.word_vectors import WordVectors

DATA = Path("data/ists")


def main(params: Params) -> None:
    sentences = [parse.tokens for parse in read_parses(DATA / "parses.parquet").values()]
    covered = {}
    for use, settings in {"align": params.ists.align_vectors, "joint": params.ists.joint_vectors}.items():
        vectors = load_vectors(settings, {token for tokens in sentences for token in tokens})
        WordVectors.of(vectors).save(DATA / f"{use}_vectors.safetensors")
        covered[use] = coverage(sentences, vectors)
    write_metrics(Path("results/metrics/ists-embeddings.json"), {"coverage": covered})


if __name__ == "__main__":
    run_stage(main)

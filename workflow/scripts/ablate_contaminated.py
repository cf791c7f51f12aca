"""CONTAMINATED: pre-train with test pairs planted among the STS pairs. This model is never exported."""

from pathlib import Path

from dlstm.ablations.changes import planted_indices
from dlstm.config import Params
from dlstm.corpora.pairs import read_score_range, read_splits
from dlstm.relatedness.encoding import encode_pairs
from dlstm.relatedness.training import train
from dlstm.relatedness.weights import Checkpoint, initial_weights
from dlstm.stage import run_stage
from dlstm.text.sentence import read_parses
from dlstm.text.word_vectors import WordVectors

PAIRS = Path("data/pairs")


def main(params: Params) -> None:
    alpha, splits = Checkpoint.load(Path("models/relatedness/dlstm.safetensors")).alpha, read_splits(PAIRS)
    parses, vectors = (
        read_parses(Path("data/parses.parquet")),
        WordVectors.load(Path("data/word_vectors.safetensors")),
    )
    planted = [
        splits["test"][index] for index in planted_indices(splits["test"], params.ablations.planted_pairs)
    ]
    leaky, data, dev = (
        encode_pairs(pairs, parses, vectors.by_word, read_score_range(PAIRS))
        for pairs in (splits["pretrain"] + planted, splits["train"], splits["dev"])
    )
    start = Checkpoint(
        initial_weights(vectors.dimension, params.initialize, params.seeds),
        alpha,
        params.seeds,
        [0] * len(params.seeds),
    )
    pretrained = train(start, leaky, dev, params.pretrain, params.device, keep_best=False).checkpoint
    train(pretrained, data, dev, params.train, params.device).checkpoint.save(
        Path("extensions/models/CONTAMINATED.safetensors")
    )


if __name__ == "__main__":
    run_stage(main)

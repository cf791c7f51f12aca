"""Train each seed's entailment head, on the training and development pairs."""

from pathlib import Path

from dlstm.common.files import atomic, write_json
from dlstm.config import Params
from dlstm.corpora.pairs import read_pairs
from dlstm.relatedness.tuned.head import EntailmentHead
from dlstm.relatedness.tuned.head_data import head_inputs
from dlstm.relatedness.weights import Run
from dlstm.stage import run_stage
from dlstm.text.sentence import read_parses
from dlstm.text.word_vectors import WordVectors


def main(params: Params) -> None:
    pairs = [pair for split in ("train", "dev") for pair in read_pairs(Path(f"data/pairs/{split}.parquet"))]
    labels = [pair.entailment for pair in pairs if pair.entailment]
    checkpoint = Run.load(Path("models/tuned/network")).checkpoint
    with atomic(Path("models/tuned/heads")) as folder:
        write_json(folder / "labels.json", sorted(set(labels)))
        if labels:
            parses, vectors = (
                read_parses(Path("data/parses.parquet")),
                WordVectors.load(Path("data/word_vectors.safetensors")),
            )
            differences, encoded = head_inputs(pairs, parses, vectors, checkpoint)
            for seed, own in zip(checkpoint.seeds, encoded, strict=True):
                EntailmentHead.fit(differences, own, labels, params.head, seed).save(folder / str(seed))


if __name__ == "__main__":
    run_stage(main)

"""Score the `tuned` D-LSTM and its entailment heads on the test set."""

from pathlib import Path

import numpy as np

from dlstm.common.files import atomic, write_metrics
from dlstm.config import Params
from dlstm.corpora.pairs import read_pairs, read_score_range
from dlstm.relatedness.dataset import Dataset
from dlstm.relatedness.tuned.head import EntailmentHead
from dlstm.relatedness.tuned.head_data import head_inputs
from dlstm.relatedness.tuned.stored import Tuned
from dlstm.report.predictions import write_predictions
from dlstm.report.statistics import accuracy, relatedness_scores, spread
from dlstm.stage import run_stage
from dlstm.text.sentence import read_parses
from dlstm.text.word_vectors import WordVectors

PAIRS = Path("data/pairs")


def main(params: Params) -> None:
    tuned, pairs = Tuned.load(Path("models/tuned/network")), read_pairs(PAIRS / "test.parquet")
    checkpoint, ids = tuned.run.checkpoint, [pair.id for pair in pairs]
    predicted = tuned.predict(Dataset.load(Path("data/encoded/test.safetensors")), read_score_range(PAIRS))
    scores = relatedness_scores(predicted, np.array([pair.score for pair in pairs]))
    with atomic(Path("data/predictions/tuned")) as folder:
        write_predictions(folder / "relatedness.parquet", {"tuned": predicted}, checkpoint.seeds, ids)
        if pairs[0].entailment:
            parses, vectors = (
                read_parses(Path("data/parses.parquet")),
                WordVectors.load(Path("data/word_vectors.safetensors")),
            )
            differences, encoded = head_inputs(pairs, parses, vectors, checkpoint)
            heads = [EntailmentHead.load(Path(f"models/tuned/heads/{seed}")) for seed in checkpoint.seeds]
            labels = np.array(
                [head.predict(differences, own) for head, own in zip(heads, encoded, strict=True)]
            )
            write_predictions(folder / "entailment.parquet", {"tuned": labels}, checkpoint.seeds, ids)
            scores["entailment_accuracy"] = spread(
                accuracy(labels, np.array([pair.entailment for pair in pairs]))
            )
    write_metrics(
        Path("results/metrics/tuned.json"), {"test": scores, "dev_pearson": tuned.run.best_dev_pearson}
    )


if __name__ == "__main__":
    run_stage(main)

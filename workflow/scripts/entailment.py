"""Fit the SVM on one model's sentence vectors, and score it on the test set."""

from pathlib import Path

import numpy as np

from dlstm.common.files import write_metrics
from dlstm.config import Params
from dlstm.corpora.pairs import read_pairs
from dlstm.relatedness.dataset import Dataset
from dlstm.relatedness.entailment import differences, fit_svms
from dlstm.relatedness.weights import Checkpoint
from dlstm.report.predictions import write_predictions
from dlstm.report.statistics import accuracy, spread
from dlstm.stage import run_stage


def main(params: Params, model: str) -> None:
    checkpoint = Checkpoint.load(Path(f"models/relatedness/{model}.safetensors"))
    splits = {split: read_pairs(Path(f"data/pairs/{split}.parquet")) for split in ("train", "dev", "test")}
    features = {
        split: differences(checkpoint, Dataset.load(Path(f"data/encoded/{split}.safetensors")))
        for split in splits
    }
    labels = {split: np.array([pair.entailment for pair in pairs]) for split, pairs in splits.items()}
    predicted, scores = np.full((len(checkpoint.seeds), len(labels["test"])), None), {}
    if labels["train"][0]:  # a user's own pairs may have no labels
        svms = fit_svms(features["train"], labels["train"], features["dev"], labels["dev"], params.entailment)
        predicted = svms.predict(features["test"])
        scores = {
            "accuracy": spread(accuracy(predicted, labels["test"])),
            "dev_accuracy": svms.dev_accuracy,
            "c": svms.c,
            "gamma": svms.gamma,
        }
    ids = [pair.id for pair in splits["test"]]
    write_predictions(
        Path(f"data/predictions/entailment-{model}.parquet"), {model: predicted}, checkpoint.seeds, ids
    )
    write_metrics(Path(f"results/metrics/entailment-{model}.json"), scores)


if __name__ == "__main__":
    run_stage(main)

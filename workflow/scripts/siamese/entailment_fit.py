"""Fit the SVM on one model's sentence vectors."""

import numpy as np

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_split
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.dataset import Dataset
from dlstm.siamese.scoring import encode_both
from dlstm.siamese.svm import Classifiers, drawn


def main(params: Params, model: str) -> None:
    checkpoint, splits = Checkpoint.load(paths.chosen(model)), ("train", "dev")
    encoded = [encode_both(checkpoint, Dataset.load(paths.encoded(split))) for split in splits]
    labels = [pair.entailment for split in splits for pair in read_split(split)]
    is_dev = np.arange(len(labels)) >= encoded[0].shape[1]
    kept = drawn(len(labels), params.entailment.max_pairs)
    Classifiers.fit(
        np.concatenate(encoded, axis=1)[:, kept],
        [labels[index] for index in kept],
        is_dev[kept],
        params.entailment,
    ).save(paths.svms(model))

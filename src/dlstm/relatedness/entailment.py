"""The paper's entailment classifier: an RBF SVM on |v_a − v_b|."""

import itertools
from dataclasses import dataclass

import numpy as np
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from dlstm.common.tensors import Array
from dlstm.relatedness.dataset import Dataset
from dlstm.relatedness.kernel import encode
from dlstm.relatedness.settings import EntailmentSettings
from dlstm.relatedness.weights import Checkpoint


@dataclass(frozen=True)
class Classifiers:
    """One SVM per seed, with the settings that did best on development data."""

    svms: list[Pipeline]
    c: float
    gamma: float
    dev_accuracy: float

    def predict(self, features: Array) -> Array:
        return np.stack([svm.predict(rows) for svm, rows in zip(self.svms, features, strict=True)])


def differences(checkpoint: Checkpoint, data: Dataset) -> Array:
    """(seeds, pairs, hidden)."""
    encoded = np.stack([encode(weights, data.sentences, checkpoint.alpha) for weights in checkpoint.weights])
    return np.asarray(np.abs(encoded[:, data.pairs[:, 0]] - encoded[:, data.pairs[:, 1]]))


def fit_svms(
    train: Array, train_labels: Array, dev: Array, dev_labels: Array, settings: EntailmentSettings
) -> Classifiers:
    """Choose C and gamma on `dev`, then fit on both sets, which are the paper's 5,000 training pairs."""

    def fit(features: Array, labels: Array, c: float, gamma: float) -> list[Pipeline]:
        return [
            make_pipeline(StandardScaler(), SVC(C=c, gamma=gamma / rows.shape[1])).fit(rows, labels)
            for rows in features
        ]

    scores = {
        grid_point: float(
            np.mean(
                [
                    svm.score(rows, dev_labels)
                    for svm, rows in zip(fit(train, train_labels, *grid_point), dev, strict=True)
                ]
            )
        )
        for grid_point in itertools.product(settings.c, settings.gamma)
    }
    best = max(scores, key=scores.__getitem__)
    svms = fit(np.concatenate([train, dev], axis=1), np.concatenate([train_labels, dev_labels]), *best)
    return Classifiers(svms, *best, scores[best])

"""Logistic regression over hashed word features: what trees cannot learn from thousands of rare words."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import softmax

from dlstm.support.arrays import Array, load_tensors, save_tensors

ABSENT_CLASS_BIAS = -20.0


def _hashes(rows: Sequence[Sequence[str]]) -> tuple[Array, Array]:
    """Each feature's row and its hash. Hashes, not words, so that a stored model quotes no corpus."""
    hashes = [zlib.crc32(feature.encode(errors="replace")) for row in rows for feature in row]
    return np.repeat(np.arange(len(rows)), list(map(len, rows))), np.array(hashes, np.uint32)


def _matrix(rows: Sequence[Sequence[str]], keys: Array) -> csr_matrix:
    owners, hashes = _hashes(rows)
    columns = np.searchsorted(keys, hashes).clip(max=len(keys) - 1)
    known = keys[columns] == hashes
    return csr_matrix((np.ones(known.sum()), (owners[known], columns[known])), shape=(len(rows), len(keys)))


@dataclass(frozen=True)
class Lexicon:
    keys: Array  # sorted hashes
    weights: Array  # (keys, classes)
    bias: Array  # (classes,)

    @classmethod
    def fit(
        cls, rows: Sequence[Sequence[str]], targets: Array, classes: int, c: float, min_count: int = 1
    ) -> "Lexicon":
        from sklearn.linear_model import (
            LogisticRegression,  # a second to import, and prediction needs none of it
        )

        keys, counts = np.unique(_hashes(rows)[1], return_counts=True)
        keys = np.union1d(keys[counts >= min_count], np.zeros(1, np.uint32))  # never empty
        weights, bias = (
            np.zeros((len(keys), classes), np.float32),
            np.full(classes, ABSENT_CLASS_BIAS, np.float32),
        )
        present = np.unique(targets)
        bias[present] = 0
        if len(present) > 1:
            fitted = LogisticRegression(C=c, max_iter=300, tol=1e-3).fit(_matrix(rows, keys), targets)
            columns = present[-len(fitted.coef_) :]  # for two classes, scikit-learn keeps the second only
            weights[:, columns], bias[columns] = fitted.coef_.T, fitted.intercept_
        return cls(keys, weights, bias)

    @classmethod
    def cross_fit(
        cls,
        rows: Sequence[Sequence[str]],
        targets: Array,
        classes: int,
        c: float,
        folds: Array,
        min_count: int = 1,
    ) -> tuple["Lexicon", Array]:
        """The model of all rows, and each row's probabilities from a model that has not seen its fold.

        A later learner that is fed those meets the same uncertainty in training as in use.
        """
        held_out = np.zeros((len(rows), classes))
        for fold in np.unique(folds):
            inside, outside = np.flatnonzero(folds == fold).tolist(), np.flatnonzero(folds != fold).tolist()
            model = cls.fit([rows[index] for index in outside], targets[outside], classes, c, min_count)
            held_out[inside] = model.predict([rows[index] for index in inside])
        return cls.fit(rows, targets, classes, c, min_count), held_out

    def predict(self, rows: Sequence[Sequence[str]]) -> Array:
        return np.asarray(softmax(_matrix(rows, self.keys) @ self.weights + self.bias, axis=1))

    def save(self, path: Path) -> None:
        save_tensors(path, vars(self))

    @classmethod
    def load(cls, path: Path) -> "Lexicon":
        return cls(**load_tensors(path)[0])

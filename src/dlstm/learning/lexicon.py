"""Logistic regression over hashed word features: what trees cannot learn from thousands of rare words."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix

from dlstm.learning.logistic import fit_logistic
from dlstm.support import exact
from dlstm.support.arrays import Array, load_tensors, save_tensors

ABSENT_CLASS_BIAS = -20.0


def _features(rows: Sequence[Sequence[str]]) -> tuple[csr_matrix, Array]:
    """How often each row has each hash, and the sorted hashes. Not words, so that a stored model quotes no corpus."""
    hashes = np.array(
        [zlib.crc32(feature.encode(errors="replace")) for row in rows for feature in row], np.uint32
    )
    keys, columns = np.unique(hashes, return_inverse=True)
    owners = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    return csr_matrix((np.ones(len(hashes)), (owners, columns)), shape=(len(rows), len(keys))), keys


@dataclass(frozen=True)
class Lexicon:
    keys: Array  # sorted hashes
    weights: Array  # (keys, classes)
    bias: Array  # (classes,)

    @classmethod
    def fit(
        cls, rows: Sequence[Sequence[str]], targets: Array, classes: int, c: float, min_count: int = 1
    ) -> "Lexicon":
        return cls._fit(*_features(rows), targets, classes, c, min_count)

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
        (features, keys), held_out = _features(rows), np.zeros((len(rows), classes))
        for fold in np.unique(folds):
            inside = folds == fold
            model = cls._fit(features[~inside], keys, targets[~inside], classes, c, min_count)
            held_out[inside] = model._predict(features[inside], keys)
        return cls._fit(features, keys, targets, classes, c, min_count), held_out

    def predict(self, rows: Sequence[Sequence[str]]) -> Array:
        return self._predict(*_features(rows))

    @classmethod
    def _fit(
        cls, features: csr_matrix, keys: Array, targets: Array, classes: int, c: float, min_count: int
    ) -> "Lexicon":
        kept = np.asarray(features.sum(0)).ravel() >= min_count
        weights = np.zeros((kept.sum(), classes), np.float32)
        bias = np.full(classes, ABSENT_CLASS_BIAS, np.float32)
        present, ranks = np.unique(targets, return_inverse=True)
        bias[present] = 0
        if len(present) > 1:
            weights[:, present], bias[present] = fit_logistic(features[:, kept], ranks, len(present), c)
        return cls(keys[kept], weights, bias)

    def _predict(self, features: csr_matrix, keys: Array) -> Array:
        _, theirs, ours = np.intersect1d(keys, self.keys, assume_unique=True, return_indices=True)
        return exact.softmax(features[:, theirs] @ self.weights[ours] + self.bias)

    def save(self, path: Path) -> None:
        save_tensors(path, vars(self))

    @classmethod
    def load(cls, path: Path) -> "Lexicon":
        return cls(**load_tensors(path)[0])

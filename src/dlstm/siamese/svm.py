"""The paper's entailment classifier: an RBF SVM on |v_a − v_b|. It is kept and applied as plain arrays."""

import itertools
import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dlstm.siamese.settings import EntailmentSettings
from dlstm.support import exact
from dlstm.support.arrays import Array, load_tensors, save_tensors

# Standardised features are rounded to multiples of this. Their dot products, which libsvm leaves to
# BLAS, then need no rounding, and so are the same in any order.
GRAIN = 2.0**-16
ROWS_AT_ONCE = 16

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Svm:
    mean: Array
    deviation: Array
    support: Array  # (support vectors, features)
    weights: Array  # (support vectors, contests), with one contest for each two classes
    intercepts: Array  # (contests,); a positive sum is a vote for the contest's first class
    classes: Array

    @classmethod
    def fit(cls, features: Array, targets: Array, c: float, gamma: float) -> "Svm":
        from sklearn.svm import SVC

        mean, deviation = features.mean(0, np.float64), features.std(0, np.float64)
        deviation[deviation == 0] = 1
        fitted = SVC(C=c, gamma=gamma / len(mean)).fit(_standardised(features, mean, deviation), targets)
        owners, coefficients = np.repeat(range(len(fitted.classes_)), fitted.n_support_), fitted.dual_coef_
        weights = [
            (owners == first) * coefficients[second - 1] + (owners == second) * coefficients[first]
            for first, second in itertools.combinations(range(len(fitted.classes_)), 2)
        ]
        sign = -1 if len(weights) == 1 else 1  # scikit-learn turns a single contest round
        return cls(
            mean,
            deviation,
            fitted.support_vectors_,
            sign * np.column_stack(weights),
            sign * fitted.intercept_,
            fitted.classes_,
        )

    def predict(self, features: Array, gamma: float) -> Array:
        rows, sums = _standardised(features, self.mean, self.deviation), []
        lengths = (self.support * self.support).sum(1)
        for part in np.split(rows, range(ROWS_AT_ONCE, len(rows), ROWS_AT_ONCE)):
            distances = (part * part).sum(1, keepdims=True) + lengths - 2 * part @ self.support.T
            sums.append(exact.product(exact.exp(-gamma / len(self.mean) * distances), self.weights))
        contests = np.array(list(itertools.combinations(range(len(self.classes)), 2)))
        winners = np.where(np.concatenate(sums) + self.intercepts > 0, contests[:, 0], contests[:, 1])
        return np.asarray(self.classes[(winners[..., None] == range(len(self.classes))).sum(1).argmax(1)])


@dataclass(frozen=True)
class Classifiers:
    """One SVM per seed, with the settings that did best on development data. Without labels there are none."""

    svms: list[Svm]
    labels: list[str]
    choice: dict[str, float]  # dev_accuracy, c and gamma

    @classmethod
    def fit(
        cls, encoded: Array, labels: list[str | None], is_dev: Array, settings: EntailmentSettings
    ) -> "Classifiers":
        """Choose C and gamma on the development pairs, then fit on all, which are the paper's 5,000.

        `encoded` is (seeds, pairs, 2, dimension).
        """
        if labels[0] is None:
            return cls([], [], {})
        names, targets = np.unique(np.array(labels), return_inverse=True)
        features = _differences(encoded)

        def dev_accuracy(c: float, gamma: float) -> float:
            guesses = [
                Svm.fit(rows[~is_dev], targets[~is_dev], c, gamma).predict(rows[is_dev], gamma)
                for rows in features
            ]
            return float(np.mean(guesses == targets[is_dev]))

        scores = {point: dev_accuracy(*point) for point in itertools.product(settings.c, settings.gamma)}
        c, gamma = max(scores, key=scores.__getitem__)
        choice = {"dev_accuracy": scores[c, gamma], "c": c, "gamma": gamma}
        return cls([Svm.fit(rows, targets, c, gamma) for rows in features], names.tolist(), choice)

    def predict(self, encoded: Array) -> Array:
        """(seeds, pairs)."""
        if not self.svms:
            return np.full(encoded.shape[:2], None)
        seeds = zip(self.svms, _differences(encoded), strict=True)
        guesses = np.stack([svm.predict(rows, self.choice["gamma"]) for svm, rows in seeds])
        return np.asarray(np.array(self.labels)[guesses])

    def save(self, path: Path) -> None:
        arrays = {
            f"{index}.{name}": own for index, svm in enumerate(self.svms) for name, own in vars(svm).items()
        }
        save_tensors(path, arrays, models=len(self.svms), labels=self.labels, choice=self.choice)

    @classmethod
    def load(cls, path: Path) -> "Classifiers":
        arrays, header = load_tensors(path)
        svms = [
            Svm(*(arrays[f"{index}.{name}"] for name in Svm.__annotations__))
            for index in range(header["models"])
        ]
        return cls(svms, header["labels"], header["choice"])


def drawn(pairs: int, limit: int) -> Array:
    """The indices of the pairs that the SVM sees, in order. Its time grows with their square, or faster."""
    if pairs > limit:
        log.info("The SVM learns from %d of the %d pairs: see entailment.max_pairs", limit, pairs)
    return np.sort(np.random.default_rng(0).permutation(pairs)[:limit])


def _differences(encoded: Array) -> Array:
    return np.asarray(np.abs(encoded[:, :, 0] - encoded[:, :, 1]))


def _standardised(features: Array, mean: Array, deviation: Array) -> Array:
    return np.asarray(np.rint((features - mean) / deviation / GRAIN) * GRAIN)

"""A one-hidden-layer classifier over word vectors, whose hundreds of weak dimensions trees use poorly."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dlstm.learning.settings import PerceptronSettings
from dlstm.support import exact
from dlstm.support.arrays import Array, load_tensors, save_tensors

# The scale of each kind of input against the others: standardised numbers, unit vectors, their products.
NUMBER_SCALE, VECTOR_SCALE, PRODUCT_SCALE = 0.3, 3.0, 20.0


def pair_inputs(first: Array, second: Array) -> Array:
    """Two vectors of length 1 at most, as inputs."""
    return np.concatenate([first * VECTOR_SCALE, second * VECTOR_SCALE, first * second * PRODUCT_SCALE], -1)


def _inputs(numbers: Array, vectors: Array, mean: Array, deviation: Array) -> Array:
    standardised = np.clip((np.nan_to_num(numbers) - mean) / deviation, -4, 4)
    return np.column_stack([standardised * NUMBER_SCALE, vectors]).astype(np.float32)


@dataclass(frozen=True)
class Perceptron:
    mean: Array
    deviation: Array
    hidden_weight: Array
    hidden_bias: Array
    output_weight: Array
    output_bias: Array

    @classmethod
    def cross_fit(
        cls,
        numbers: Array,
        vectors: Array,
        targets: Array,
        classes: int,
        folds: Array,
        settings: PerceptronSettings,
        seed: int,
    ) -> tuple["Perceptron", Array]:
        """As `Lexicon.cross_fit`."""
        from dlstm.learning.perceptron_training import train  # Numba, and prediction needs none of it

        def fit(numbers: Array, vectors: Array, targets: Array) -> Perceptron:
            mean, deviation = np.nan_to_num(numbers).mean(0), np.nan_to_num(numbers).std(0) + 1e-6
            weights = train(_inputs(numbers, vectors, mean, deviation), targets, classes, settings, seed)
            return cls(mean, deviation, **{name: own.T for name, own in weights.items()})

        held_out = np.zeros((len(targets), classes))
        for fold in np.unique(folds):
            inside = folds == fold
            model = fit(numbers[~inside], vectors[~inside], targets[~inside])
            held_out[inside] = model.predict(numbers[inside], vectors[inside])
        return fit(numbers, vectors, targets), held_out

    def predict(self, numbers: Array, vectors: Array) -> Array:
        inputs = _inputs(numbers, vectors, self.mean, self.deviation)
        hidden = np.maximum(exact.product(inputs, self.hidden_weight.T) + self.hidden_bias, 0)
        return exact.softmax(exact.product(hidden, self.output_weight.T) + self.output_bias)

    def save(self, path: Path) -> None:
        save_tensors(path, vars(self))

    @classmethod
    def load(cls, path: Path) -> "Perceptron":
        return cls(**load_tensors(path)[0])

"""The perceptron's training: dropout, ReLU, cross-entropy and AdamW, with the same bits on every processor."""

from collections.abc import Mapping

import numpy as np

from dlstm.learning.compiled.matrices import multiply, packed, product
from dlstm.learning.compiled.optimizers import Adam
from dlstm.learning.settings import PerceptronSettings
from dlstm.support import exact
from dlstm.support.arrays import Array

BATCH_SIZE = 128
WEIGHT_DECAY = 0.1
LAST_RATE = 0.05  # the share of the learning rate that it falls toward


def train(
    inputs: Array, targets: Array, classes: int, settings: PerceptronSettings, seed: int
) -> dict[str, Array]:
    """Each layer's weight, (inputs, outputs), and its bias."""
    random = np.random.default_rng([seed, 2])
    start: dict[str, Array] = {}
    sizes = {"hidden": (inputs.shape[1], settings.hidden_size), "output": (settings.hidden_size, classes)}
    for layer, (rows, columns) in sizes.items():
        values = (2 * random.random((rows + 1, columns)) - 1) / np.sqrt(rows)  # torch's default
        start |= {f"{layer}_weight": values[:-1], f"{layer}_bias": values[-1]}
    (flat, weights), (flat_gradient, gradient) = packed(start), packed(start)
    optimizer = Adam(len(flat), epsilon=1e-8)

    def noise(*shape: int) -> Array:
        kept = random.integers(2**16, size=shape, dtype=np.uint16) >= round(settings.dropout * 2**16)
        return np.asarray(kept * np.float32(1 / (1 - settings.dropout)))

    for epoch in range(settings.epochs):
        rate = settings.learning_rate * (1 - (1 - LAST_RATE) * epoch / settings.epochs)
        for batch in np.split(random.permutation(len(inputs)), range(BATCH_SIZE, len(inputs), BATCH_SIZE)):
            rows = inputs[batch] * noise(len(batch), inputs.shape[1])
            backward(weights, rows, noise(len(batch), settings.hidden_size), targets[batch], gradient)
            flat *= np.float32(1 - rate * WEIGHT_DECAY)
            optimizer.step(flat, flat_gradient, rate)
    return weights


def backward(
    weights: Mapping[str, Array], rows: Array, noise: Array, targets: Array, gradient: Mapping[str, Array]
) -> None:
    """Fill `gradient` with that of the mean cross-entropy. `noise` multiplies the hidden units."""
    hidden = np.maximum(product(rows, weights["hidden_weight"]) + weights["hidden_bias"], 0) * noise
    errors = exact.softmax(product(hidden, weights["output_weight"]) + weights["output_bias"])
    errors[np.arange(len(targets)), targets] -= 1
    d_output = (errors / len(targets)).astype(np.float32)
    d_hidden = product(d_output, weights["output_weight"].T) * noise * (hidden > 0)
    for layer, inputs, d_layer in (("output", hidden, d_output), ("hidden", rows, d_hidden)):
        multiply(inputs.T, d_layer, gradient[f"{layer}_weight"])
        gradient[f"{layer}_bias"][:] = d_layer.sum(0)

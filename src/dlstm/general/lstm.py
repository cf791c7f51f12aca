"""The Siamese LSTM, applied with NumPy alone. Every word is in its mask."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dlstm.general.block import Block
from dlstm.support.arrays import Array, load_tensors, save_tensors

SENTENCES_AT_ONCE = 192  # their gates stay in the processor's cache


@dataclass(frozen=True)
class Lstm:
    weights: Array  # laid out as in dlstm.relatedness.checkpoint
    alpha: float
    calibration: list[list[float]]

    @property
    def dimension(self) -> int:
        return int(self.weights.shape[1] // 4)

    def vectors(self, block: Block) -> Array:
        """(sentences, dimension)."""
        inputs = block.directions.shape[1]
        # sigmoid(x) = (1 + tanh(x / 2)) / 2, so that one tanh serves all four gates.
        weights = self.weights * np.repeat([0.5, 0.5, 1, 0.5], self.dimension)
        projected = block.vectors @ weights[:inputs] + weights[-1]
        order = np.argsort(-block.counts, kind="stable")  # the sentences still being read are then the first
        vectors = np.empty((len(order), self.dimension))
        for batch in np.split(order, range(SENTENCES_AT_ONCE, len(order), SENTENCES_AT_ONCE)):
            counts, rows = block.counts[batch], block.padded_rows(batch)
            hidden, cell, total = np.zeros((3, len(batch), size := self.dimension))
            for position in range(counts[0]):
                live = slice(np.count_nonzero(counts > position))
                gates = hidden[live] @ weights[inputs:-1]
                gates += projected[rows[live, position]]
                let_in, keep, candidate, let_out = (
                    np.tanh(gates, out=gates).reshape(-1, 4, size).swapaxes(0, 1)
                )
                cell[live] = ((1 + keep) * cell[live] + (1 + let_in) * candidate) / 2
                hidden[live] = (1 + let_out) / 2 * np.tanh(cell[live])
                total[live] += hidden[live]
            vectors[batch] = hidden + self.alpha * total / counts[:, None]
        return vectors

    def relatedness(self, block: Block, pairs: Array) -> Array:
        first, second = self.vectors(block)[pairs.T]
        xs, ys = self.calibration
        return np.asarray(np.interp(np.exp(-np.abs(first - second).sum(1)), xs, ys))

    def save(self, path: Path) -> None:
        save_tensors(path, {"weights": self.weights}, alpha=self.alpha, calibration=self.calibration)

    @classmethod
    def load(cls, path: Path) -> "Lstm":
        arrays, header = load_tensors(path)
        return cls(arrays["weights"], header["alpha"], header["calibration"])

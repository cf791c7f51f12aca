"""The two networks of `general`. The alignment network's one forward pass serves NumPy to score, and torch to train."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from dlstm.models.general.block import GRID, WORD_FEATURES, Block, Side
from dlstm.support.arrays import Array, load_tensors, save_tensors

MEANING = 4  # numbers that the network reads out of a word's vector
WEIGHINGS = 4  # ways to weigh a sentence's words, such as by importance or by being unmatched
SUMMARY = 24

SENTENCES_AT_ONCE = 192  # their gates stay in the processor's cache
WEIGHT_STEP = STATE_STEP = 2.0**-22  # sums of the products of such multiples fit into a double


def shapes(dimension: int, hidden_size: int, extra_inputs: int) -> dict[str, tuple[int, int]]:
    """Each matrix but `meaning` has its bias as a last row."""
    pooled = 2 * (2 * SUMMARY + 1) + WEIGHINGS + 1 + extra_inputs
    return {
        "meaning": (dimension, MEANING),
        "word": (WORD_FEATURES + MEANING + 1, hidden_size),
        "summary": (hidden_size + 1, SUMMARY),
        "weighing": (hidden_size + 1, WEIGHINGS),
        "pair": (pooled + 1, hidden_size),
        "direct": (pooled + 1, 1),
        "score": (hidden_size + 1, 1),
    }


def relatedness(
    xp: ModuleType,
    weights: Mapping[str, Any],
    first: Side,
    second: Side,
    extras: Any,
    dropout: Callable[[Any], Any] = lambda values: values,
) -> Any:
    """(pairs,) within (0, 1), the same in either order. `extras` is (pairs, extra inputs)."""

    def layer(name: str, inputs: Any) -> Any:
        matrix = weights[name]
        outputs = inputs.reshape(-1, inputs.shape[-1]) @ matrix[:-1] + matrix[-1]
        return outputs.reshape(*inputs.shape[:-1], -1)

    def summarise(side: Side) -> tuple[Any, Any]:
        meaning = dropout(side.directions @ weights["meaning"] / GRID)
        features = side.features[..., : len(weights["word"]) - MEANING - 1]  # those that it was trained with
        hidden = layer("word", xp.concatenate([features, meaning], -1)).clip(0)
        weighing = side.lengths * (1 + xp.tanh(layer("weighing", hidden)))  # (pairs, words, WEIGHINGS)
        summary = layer("summary", hidden).clip(0) * (side.lengths > 0)
        total = weighing[..., :1].sum(1)
        mean = (weighing[..., :1].swapaxes(1, 2) @ summary)[:, 0] / (total + 1e-6)
        vectors = xp.concatenate([weighing, side.lengths], -1).swapaxes(1, 2) @ side.directions
        units = vectors / xp.sqrt((vectors * vectors).sum(-1) + 1)[..., None]
        return xp.concatenate([mean, xp.amax(summary, 1), xp.log1p(total) / 2], -1), units

    (one, one_units), (two, two_units) = summarise(first), summarise(second)
    pooled = xp.concatenate([one + two, abs(one - two), 3 * (one_units * two_units).sum(-1), extras], -1)
    logits = layer("direct", pooled) + layer("score", dropout(layer("pair", pooled).clip(0)))
    return (1 + xp.tanh(logits[:, 0] / 2)) / 2


def mean_cosines(first: Side, second: Side) -> Array:
    """(pairs,) within [0, 1]: of the sentences' mean word vectors."""
    one, two = ((side.lengths.swapaxes(1, 2) @ side.directions)[:, 0] for side in (first, second))
    return np.asarray(((one * two).sum(1) / np.sqrt((one * one).sum(1) * (two * two).sum(1) + 1)).clip(0))


def predict(weights: Mapping[str, Array], block: Block, pairs: Array, extras: Array) -> Array:
    """A row for each pair: the relatedness, the means' cosine, and what each sentence says beyond the other."""
    # In double precision, a pair's score does not depend on the batch that it is in.
    weights = {name: own.astype(float) for name, own in weights.items()}
    rows = np.empty((len(pairs), 10))
    for batch, *sides in block.aligned(pairs):
        first, second = (side._replace(directions=side.directions.astype(float)) for side in sides)
        scores = relatedness(np, weights, first, second, extras[batch])
        rows[batch] = np.column_stack(
            [scores, mean_cosines(first, second), first.unmatched(), second.unmatched()]
        )
    return rows


@dataclass(frozen=True)
class NumpyLstm:
    weights: Array  # laid out as in dlstm.siamese.checkpoint
    alpha: float
    calibration: list[list[float]]

    @property
    def dimension(self) -> int:
        return int(self.weights.shape[1] // 4)

    def vectors(self, block: Block) -> Array:
        """(sentences, dimension).

        The gates are in single precision, whose tanh is five times as fast. The products that feed them are
        exact, so a sentence's vector does not depend on the batch that it is in.
        """
        size, inputs = self.dimension, block.directions.shape[1]
        # sigmoid(x) = (1 + tanh(x / 2)) / 2, so that one tanh serves all four gates.
        weights = self.weights * np.repeat([0.5, 0.5, 1, 0.5], size)
        weights = np.rint(weights / WEIGHT_STEP) * WEIGHT_STEP
        projected = (block.directions @ weights[:inputs]) * (block.lengths / GRID) + weights[-1]
        projected = projected.astype(np.float32).reshape(-1, 4, size)
        recurrent = (weights[inputs:-1] * STATE_STEP).reshape(size, 4, size).swapaxes(0, 1).copy()
        order = np.argsort(-block.counts, kind="stable")  # the sentences still being read are then the first
        vectors = np.empty((len(order), size))
        for batch in np.split(order, range(SENTENCES_AT_ONCE, len(order), SENTENCES_AT_ONCE)):
            counts, rows = block.counts[batch], block.padded_rows(batch)
            hidden, cell, total = np.zeros((3, len(batch), size), np.float32)
            for position, still in enumerate(np.count_nonzero(rows, 0).tolist()):
                live = slice(still)
                gates = (np.rint(hidden[live] / STATE_STEP) @ recurrent).astype(np.float32)  # (4, live, size)
                gates += projected[rows[live, position]].swapaxes(0, 1)
                let_in, keep, candidate, let_out = np.tanh(gates, out=gates)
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
    def load(cls, path: Path) -> "NumpyLstm":
        arrays, header = load_tensors(path)
        return cls(arrays["weights"], header["alpha"], header["calibration"])

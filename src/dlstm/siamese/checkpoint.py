"""Trained weights, with what is needed to build their encoder again.

The LSTM's weights are one (input + hidden + 1, 4 · hidden) float32 matrix. Its rows are the W, U and b
of equations 2-7, transposed and stacked. Its columns are the gates in torch's order: input, forget,
candidate, output. Any other encoder's weights are its state, laid end to end.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from dlstm.support.arrays import Array, load_tensors, save_tensors
from dlstm.support.files import atomic
from dlstm.support.records import read_json, write_json

if TYPE_CHECKING:
    from dlstm.support.params import NetworkSettings

LSTM = "lstm"  # the encoder that the kernel computes, without torch


@dataclass(frozen=True)
class Checkpoint:
    """One model per seed, all with the same encoder and α."""

    weights: Array  # (seeds, ...)
    alpha: float
    seeds: list[int]
    epochs: list[int]  # the epoch that each seed's weights come from
    encoder: str
    input_size: int
    hidden_size: int
    input_scale: float = 1.0  # word vectors are multiplied by it
    device: str = "cpu"  # where it was trained

    @classmethod
    def initial(
        cls, encoder: str, input_size: int, network: NetworkSettings, alpha: float, seeds: Sequence[int]
    ) -> Checkpoint:
        """A seed's weights are the same for every α, so that runs compare in pairs."""
        if encoder == LSTM:
            weights = [initial_lstm(input_size, network, seed) for seed in seeds]
        else:
            from dlstm.siamese.encoders import initial_weights

            weights = [initial_weights(encoder, input_size, network, seed) for seed in seeds]
        return cls(
            np.stack(weights), alpha, list(seeds), [0] * len(seeds), encoder, input_size, network.hidden_size
        )

    def only(self, index: int) -> Checkpoint:
        one = slice(index, index + 1)
        return replace(self, weights=self.weights[one], seeds=self.seeds[one], epochs=self.epochs[one])

    def for_plain_vectors(self, scale: float) -> Checkpoint:
        """After training on vectors times `scale`. The LSTM takes it into W."""
        if self.encoder != LSTM:
            return replace(self, input_scale=scale)
        weights = self.weights.copy()
        weights[:, : self.input_size] *= np.float32(scale)
        return replace(self, weights=weights)

    def save(self, path: Path) -> None:
        header = {name: value for name, value in vars(self).items() if name != "weights"}
        save_tensors(path, {"weights": self.weights}, **header)

    @classmethod
    def load(cls, path: Path) -> Checkpoint:
        arrays, header = load_tensors(path)
        del header["format_version"]
        if "encoder" not in header:  # from a release that had the LSTM alone
            _, rows, gates = arrays["weights"].shape
            header |= {"encoder": LSTM, "input_size": rows - gates // 4 - 1, "hidden_size": gates // 4}
        return cls(arrays["weights"], **header)


def initial_lstm(input_size: int, network: NetworkSettings, seed: int) -> Array:
    hidden = network.hidden_size
    weights = np.random.default_rng(seed).normal(0, network.init_std, (input_size + hidden + 1, 4 * hidden))
    weights[-1, hidden : 2 * hidden] = network.forget_bias
    return weights.astype(np.float32)


@dataclass(frozen=True)
class Run:
    """A checkpoint with the curves of its training."""

    checkpoint: Checkpoint
    losses: Array  # (seeds, epochs)
    dev_pearson: Array  # (seeds, epochs)

    @property
    def best_dev_pearson(self) -> float:
        return float(self.dev_pearson.max(1).mean())

    @property
    def best_model(self) -> int:
        """The index of the seed that did best on development data."""
        return int(self.dev_pearson.max(1).argmax())

    def save(self, folder: Path) -> None:
        with atomic(folder) as partial:
            self.checkpoint.save(partial / "weights.safetensors")
            write_json(
                partial / "history.json",
                {"losses": self.losses.tolist(), "dev_pearson": self.dev_pearson.tolist()},
            )

    @classmethod
    def load(cls, folder: Path) -> Run:
        history = read_json(folder / "history.json")
        return cls(
            Checkpoint.load(folder / "weights.safetensors"),
            np.array(history["losses"]),
            np.array(history["dev_pearson"]),
        )

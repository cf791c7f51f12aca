"""Trained weights, with what is needed to build their encoder again.

The LSTM's weights are one (input + hidden + 1, 4 · hidden) float32 matrix. Its rows are the W, U and b
of equations 2-7, transposed and stacked. Its columns are the gates in torch's order: input, forget,
candidate, output. Any other encoder's weights are its state, laid end to end.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from dlstm.support.arrays import Array, load_tensors, save_tensors
from dlstm.support.files import atomic
from dlstm.support.records import read_json, write_json

if TYPE_CHECKING:
    from dlstm.siamese.settings import NetworkSettings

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
    options: Mapping[str, Any] = field(default_factory=dict)  # the encoder's own settings

    @classmethod
    def initial(
        cls,
        encoder: str,
        input_size: int,
        network: NetworkSettings,
        alpha: float,
        seeds: Sequence[int],
        options: Mapping[str, Any] | None = None,
        input_scale: float = 1.0,
    ) -> Checkpoint:
        """A seed's weights are the same for every α, so that runs compare in pairs."""
        if encoder == LSTM:
            weights = [initial_lstm(input_size, network, seed) for seed in seeds]
        else:
            from dlstm.siamese.encoders import initial_weights

            weights = [initial_weights(encoder, input_size, network, seed, options or {}) for seed in seeds]
        return cls(
            np.stack(weights),
            alpha,
            list(seeds),
            [0] * len(seeds),
            encoder,
            input_size,
            network.hidden_size,
            input_scale,
            options=options or {},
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
        header = {name: value for name, value in vars(self).items() if name != "weights" and value != {}}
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
    dev_spearman: Array | None = None  # the same, where that chose the epochs

    @property
    def best_dev_pearson(self) -> float:
        """At each seed's chosen epoch."""
        return float(np.take_along_axis(self.dev_pearson, self._choosing.argmax(1, keepdims=True), 1).mean())

    @property
    def best_dev_score(self) -> float:
        """By the metric that chose the epochs."""
        return float(self._choosing.max(1).mean())

    @property
    def best_model(self) -> int:
        """The index of the seed that did best on development data."""
        return int(self._choosing.max(1).argmax())

    @property
    def _choosing(self) -> Array:
        return self.dev_pearson if self.dev_spearman is None else self.dev_spearman

    @classmethod
    def joined(cls, runs: Sequence[Run]) -> Run:
        """Of runs that differ only in their seeds."""
        checkpoint = replace(
            runs[0].checkpoint,
            weights=np.concatenate([run.checkpoint.weights for run in runs]),
            seeds=[seed for run in runs for seed in run.checkpoint.seeds],
            epochs=[epoch for run in runs for epoch in run.checkpoint.epochs],
        )
        return cls(
            checkpoint,
            **{name: np.concatenate([run._curves[name] for run in runs]) for name in runs[0]._curves},
        )

    @property
    def _curves(self) -> dict[str, Array]:
        return {name: curve for name, curve in vars(self).items() if isinstance(curve, np.ndarray)}

    def save(self, folder: Path) -> None:
        with atomic(folder) as partial:
            self.checkpoint.save(partial / "weights.safetensors")
            write_json(
                partial / "history.json", {name: curve.tolist() for name, curve in self._curves.items()}
            )

    @classmethod
    def load(cls, folder: Path) -> Run:
        curves = {name: np.array(curve) for name, curve in read_json(folder / "history.json").items()}
        return cls(Checkpoint.load(folder / "weights.safetensors"), **curves)

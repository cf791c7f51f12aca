"""The LSTM's weights: one (input + hidden + 1, 4 · hidden) float32 matrix per model.

Its rows are the W, U and b of equations 2-7, transposed and stacked. Its columns are the gates in
torch's order: input, forget, candidate, output. One block of memory lets clipping and the optimiser
run as a single pass.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dlstm.common.files import atomic, read_json, write_json
from dlstm.common.tensors import Array, load_tensors, save_tensors
from dlstm.relatedness.settings import NetworkSettings


def initial_weights(input_size: int, network: NetworkSettings, seeds: Sequence[int]) -> Array:
    hidden = network.hidden_size
    shape = (input_size + hidden + 1, 4 * hidden)
    weights = np.stack([np.random.default_rng(seed).normal(0, network.init_std, shape) for seed in seeds])
    weights[:, -1, hidden : 2 * hidden] = network.forget_bias
    return weights.astype(np.float32)


@dataclass(frozen=True)
class Checkpoint:
    """One model per seed, all with the same α."""

    weights: Array  # (seeds, input + hidden + 1, 4 · hidden)
    alpha: float
    seeds: list[int]
    epochs: list[int]  # the epoch that each seed's weights come from

    def save(self, path: Path) -> None:
        save_tensors(path, {"weights": self.weights}, alpha=self.alpha, seeds=self.seeds, epochs=self.epochs)

    @classmethod
    def load(cls, path: Path) -> "Checkpoint":
        arrays, header = load_tensors(path)
        return cls(arrays["weights"], header["alpha"], header["seeds"], header["epochs"])


@dataclass(frozen=True)
class Run:
    """A checkpoint with the curves of its training."""

    checkpoint: Checkpoint
    losses: Array  # (seeds, epochs)
    dev_pearson: Array  # (seeds, epochs)

    @property
    def best_dev_pearson(self) -> float:
        return float(self.dev_pearson.max(1).mean())

    def save(self, folder: Path) -> None:
        with atomic(folder) as partial:
            self.checkpoint.save(partial / "weights.safetensors")
            write_json(
                partial / "history.json",
                {"losses": self.losses.tolist(), "dev_pearson": self.dev_pearson.tolist()},
            )

    @classmethod
    def load(cls, folder: Path) -> "Run":
        history = read_json(folder / "history.json")
        return cls(
            Checkpoint.load(folder / "weights.safetensors"),
            np.array(history["losses"]),
            np.array(history["dev_pearson"]),
        )

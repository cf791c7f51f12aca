"""The joint model's weights, under the names that its torch module gives them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

import numpy as np

from dlstm.alignment.joint.data import LABELS
from dlstm.support.arrays import Array

if TYPE_CHECKING:
    from dlstm.support.params import JointSettings

Cell = Literal["rnn", "lstm"]
Weights = dict[str, Array]
HEADS = {"regressor": 1, "classifier": len(LABELS)}  # and their outputs
SCORE_OFFSET = 4.0  # about the mean score, so that the regressor starts near its targets


def layer_sizes(cell: Cell, input_size: int, settings: JointSettings) -> dict[str, tuple[int, int]]:
    memory, hidden = settings.memory_size, settings.hidden_size
    width = 4 * memory if cell == "lstm" else memory
    sizes = {"input": (input_size, width), "recurrent": (memory, width)}
    for head, outputs in HEADS.items():
        sizes |= {f"{head}.0": (2 * memory, hidden), f"{head}.2": (hidden, outputs)}
    return sizes


def initial_weights(cell: Cell, input_size: int, settings: JointSettings, seed: int) -> Weights:
    """The default of Torch, which the paper used."""
    random = np.random.default_rng([seed, 1])  # not the stream that orders the links
    weights: Weights = {}
    for name, (inputs, outputs) in layer_sizes(cell, input_size, settings).items():
        values = ((2 * random.random((inputs + 1, outputs)) - 1) / np.sqrt(inputs)).astype(np.float32)
        weights |= {f"{name}.weight": values[:-1], f"{name}.bias": values[-1:]}
    return weights


def stacked(models: list[Weights]) -> Weights:
    """With the models along a first axis."""
    return {name: np.stack([model[name] for model in models]) for name in models[0]}

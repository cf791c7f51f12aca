"""Train, store and apply the joint model. Several models, one for each seed or fold, go together."""

import functools
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from dlstm.alignment.joint.data import (
    LABELS,
    NOT_LEARNT,
    Cell,
    Segments,
    Weights,
    initial_weights,
    relabel,
    stacked,
)
from dlstm.alignment.settings import JointSettings
from dlstm.support import exact
from dlstm.support.arrays import Array, load_tensors, save_tensors
from dlstm.support.errors import DlstmError
from dlstm.text.chunked import ChunkedPair
from dlstm.text.vectors import WordVectors

CELLS: dict[str, Cell] = {"run1": "rnn", "run2": "lstm", "run3": "lstm"}
PREDICTION_BATCH = 512

log = logging.getLogger(__name__)


class Backend(Protocol):
    @property
    def weights(self) -> Weights: ...

    def run_epoch(self, data: Segments, order: Array) -> float:
        """Train each model on its row of `order`, and return the mean loss."""

    def outputs(self, data: Segments, links: Array) -> tuple[Array, Array]:
        """Scores (models, links) and label margins (models, links, 5)."""


@dataclass
class JointModel:
    cell: Cell
    input_size: int
    settings: JointSettings
    seeds: Sequence[int]
    device: str = "cpu"  # where it is or was trained. Once stored, it predicts on the CPU
    stored: Weights | None = None

    @property
    def weights(self) -> Weights:
        """Those that were stored, or else those that training starts from."""
        return self.stored or stacked(
            [initial_weights(self.cell, self.input_size, self.settings, seed) for seed in self.seeds]
        )

    @functools.cached_property
    def backend(self) -> Backend:
        if self.stored or self.device == "cpu":
            from dlstm.alignment.joint.kernel import KernelBackend

            return KernelBackend(self.cell, self.weights, self.settings)
        from dlstm.alignment.joint.torch_backend import TorchBackend

        return TorchBackend(self.cell, self.weights, self.settings, self.device)

    def epochs(self, data: Segments, rows: Sequence[Array] | None = None) -> Iterator[int]:
        """Train, pausing after each epoch. `rows` gives each model its own links; by default all."""
        rows = rows or [np.arange(len(data.labels))] * len(self.seeds)
        rows = [own[data.labels[own] != NOT_LEARNT] for own in rows]
        if not all(map(len, rows)):
            raise DlstmError(
                "The joint model has no aligned chunks to learn from. Give more pairs, or fewer folds."
            )
        randoms, longest = [np.random.default_rng(seed) for seed in self.seeds], max(map(len, rows))
        for epoch in range(1, self.settings.epochs + 1):
            # Folds differ a little in size; the shorter ones see a few links twice.
            order = [
                np.resize(random.permutation(own), longest) for random, own in zip(randoms, rows, strict=True)
            ]
            with np.errstate(over="ignore", invalid="ignore"):
                loss = self.backend.run_epoch(data, np.stack(order))
            if not np.isfinite(loss):
                raise DlstmError(
                    f"Training diverged (NaN) in epoch {epoch}. Lower joint.learning_rate in params.yaml."
                )
            log.info("epoch %d/%d: loss %.4f", epoch, self.settings.epochs, loss)
            yield epoch

    def fit(self, data: Segments, rows: Sequence[Array] | None = None) -> "JointModel":
        for _ in self.epochs(data, rows):
            pass
        return self

    def predict(self, data: Segments) -> tuple[Array, Array]:
        """Scores (models, links) and label probabilities (models, links, 5)."""
        scores = np.zeros((len(self.seeds), len(data.words)), np.float32)
        probabilities = np.zeros((*scores.shape, len(LABELS)), np.float32)
        for start in range(0, len(data.words), PREDICTION_BATCH):
            links = np.arange(start, min(start + PREDICTION_BATCH, len(data.words)))
            scores[:, links], margins = self.backend.outputs(data, links)
            probabilities[:, links] = exact.softmax(margins)
        return scores, probabilities

    def label(self, pairs: Sequence[ChunkedPair], vectors: WordVectors) -> list[list[ChunkedPair]]:
        """The pairs as each model labels them."""
        return [
            relabel(pairs, (LABELS[index] for index in probabilities.argmax(-1)), scores)
            for scores, probabilities in zip(*self.predict(Segments.build(pairs, vectors)), strict=True)
        ]

    def save(self, path: Path) -> None:
        save_tensors(
            path,
            self.backend.weights,
            cell=self.cell,
            input_size=self.input_size,
            settings=self.settings.model_dump(),
            seeds=list(self.seeds),
            device=self.device,
        )

    @classmethod
    def load(cls, path: Path) -> "JointModel":
        arrays, header = load_tensors(path)
        settings, device = JointSettings(**header["settings"]), header.get("device", "cpu")
        return cls(header["cell"], header["input_size"], settings, header["seeds"], device, arrays)

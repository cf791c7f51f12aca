"""Train, store and apply the joint model."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch

from dlstm.alignment.joint.data import NOT_LEARNT, Segments, relabel
from dlstm.alignment.joint.network import LABELS, Cell, JointNetwork
from dlstm.corpora.chunked import ChunkedPair
from dlstm.support.arrays import Array, load_tensors, save_tensors
from dlstm.support.errors import DlstmError
from dlstm.support.params import JointSettings
from dlstm.text.word_vectors import WordVectors

CELLS: dict[str, Cell] = {"run1": "rnn", "run2": "lstm", "run3": "lstm"}
SCORE_OFFSET = 4.0  # about the mean score, so that the regressor starts near its targets
PREDICTION_BATCH = 512

log = logging.getLogger(__name__)


class JointModel:
    def __init__(
        self, cell: Cell, input_size: int, settings: JointSettings, seeds: Sequence[int], device: str = "cpu"
    ) -> None:
        self.network = JointNetwork(cell, input_size, settings, seeds).to(device)
        self.input_size, self._settings, self._seeds, self.device = (
            input_size,
            settings,
            list(seeds),
            device,
        )

    def epochs(self, data: Segments, rows: Sequence[Array] | None = None) -> Iterator[int]:
        """Train, pausing after each epoch. `rows` gives each model its own links; by default all."""
        settings = self._settings
        rows = rows or [np.arange(len(data.labels))] * len(self._seeds)
        rows = [own[data.labels[own] != NOT_LEARNT] for own in rows]
        if not all(map(len, rows)):
            raise DlstmError(
                "The joint model has no aligned chunks to learn from. Give more pairs, or fewer folds."
            )
        randoms = [np.random.default_rng(seed) for seed in self._seeds]
        optimizer = torch.optim.Adagrad(
            self.network.parameters(),
            settings.learning_rate,
            weight_decay=settings.regularization,
            fused=self.device == "cpu",
        )
        table, words, lengths, labels, scores = map(
            self._tensor, (data.table, data.words, data.lengths, data.labels, data.scores)
        )
        for epoch in range(1, settings.epochs + 1):
            # Folds differ a little in size; the shorter ones see a few links twice.
            order = np.stack(
                [
                    np.resize(random.permutation(own), max(map(len, rows)))
                    for random, own in zip(randoms, rows, strict=True)
                ]
            )
            total = torch.zeros((), device=self.device)
            for batch in self._tensor(order).split(settings.batch_size, 1):
                predicted, margins = self.network(table, words[batch], lengths[batch])
                squared_error = ((predicted + SCORE_OFFSET - scores[batch]) ** 2).sum()
                margin_loss = torch.nn.functional.multi_margin_loss(
                    margins.flatten(0, 1), labels[batch].flatten(), reduction="sum"
                )
                loss = (settings.score_weight * squared_error + margin_loss) / batch.shape[
                    1
                ]  # a mean within each model
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
                total += loss.detach() * batch.shape[1] / order.size
            if not total.isfinite():
                raise DlstmError(
                    f"Training diverged (NaN) in epoch {epoch}. Lower joint.learning_rate in params.yaml."
                )
            log.info("epoch %d/%d: loss %.4f", epoch, settings.epochs, total.item())
            yield epoch

    def fit(self, data: Segments, rows: Sequence[Array] | None = None) -> "JointModel":
        for _ in self.epochs(data, rows):
            pass
        return self

    @torch.no_grad()
    def predict(self, data: Segments) -> tuple[Array, Array]:
        """Scores (models, links) and label probabilities (models, links, 5)."""
        models, table = len(self._seeds), self._tensor(data.table)
        scores = np.zeros((models, len(data.words)), np.float32)
        probabilities = np.zeros((*scores.shape, len(LABELS)), np.float32)
        for start in range(0, len(data.words), PREDICTION_BATCH):
            batch = slice(start, start + PREDICTION_BATCH)
            words, lengths = (
                self._tensor(array[batch]).expand(models, *array[batch].shape)
                for array in (data.words, data.lengths)
            )
            predicted, margins = self.network(table, words, lengths)
            scores[:, batch], probabilities[:, batch] = (
                (predicted + SCORE_OFFSET).cpu(),
                margins.softmax(-1).cpu(),
            )
        return scores, probabilities

    def label(self, pairs: Sequence[ChunkedPair], vectors: WordVectors) -> list[list[ChunkedPair]]:
        """The pairs as each model labels them."""
        return [
            relabel(pairs, (LABELS[index] for index in probabilities.argmax(-1)), scores)
            for scores, probabilities in zip(*self.predict(Segments.build(pairs, vectors)), strict=True)
        ]

    def save(self, path: Path) -> None:
        arrays = {name: tensor.cpu().numpy() for name, tensor in self.network.state_dict().items()}
        save_tensors(
            path,
            arrays,
            cell=self.network.cell,
            input_size=self.input_size,
            settings=self._settings.model_dump(),
            seeds=self._seeds,
            device=self.device,
        )

    @classmethod
    def load(cls, path: Path) -> "JointModel":
        arrays, header = load_tensors(path)
        model = cls(
            header["cell"], header["input_size"], JointSettings(**header["settings"]), header["seeds"]
        )
        model.network.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
        return model

    def _tensor(self, array: Array) -> torch.Tensor:
        return torch.as_tensor(array, device=self.device)

"""The score: a blend of the alignment network's, the LSTM's and the cosine of the mean word vectors."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from dlstm.models.general import network
from dlstm.models.general.block import Block
from dlstm.models.general.network import NumpyLstm
from dlstm.models.language.words import Language
from dlstm.support.arrays import Array, load_tensors, save_tensors
from dlstm.support.memory import Memory
from dlstm.text.pairs import Texts

NETWORK, LSTM = "network.safetensors", "lstm.safetensors"
SWAPPED = [0, 1, 2, 7, 8, 9, 10, 3, 4, 5, 6]  # the columns of the evidence for a pair in the other order


@dataclass(frozen=True)
class Relatedness:
    language: Language
    weights: dict[str, Array]  # of the alignment network
    lstm: NumpyLstm
    lstm_share: float
    cosine_share: float
    recent: Memory[tuple[str, str], Array] = field(default_factory=lambda: Memory(20_000), compare=False)

    def remembered_evidence(self, texts: Texts) -> Array:
        """A pair is often scored, and then labelled in both orders. Its networks run once for all that."""
        rows = np.array(self.recent.values([(min(pair), max(pair)) for pair in texts], self.evidence))
        return np.where([[first > second] for first, second in texts], rows[:, SWAPPED], rows)

    def evidence(self, texts: Texts, extras: Array | None = None) -> Array:
        """A row for each pair: its relatedness within [0, 1], then what else bears on its label."""
        block, pairs = Block.of_pairs(self.language, texts)
        extras = np.empty((len(texts), 0)) if extras is None else extras
        rows = network.predict(self.weights, block, pairs, extras)
        blend = (1 - self.lstm_share - self.cosine_share) * rows[:, 0] + self.cosine_share * rows[:, 1]
        blend += self.lstm_share * self.lstm.relatedness(block, pairs)
        return np.column_stack([np.where(pairs[:, 0] == pairs[:, 1], 1, blend), rows])

    def save(self, folder: Path) -> None:
        """All but the language, which several models may share."""
        save_tensors(
            folder / NETWORK, self.weights, lstm_share=self.lstm_share, cosine_share=self.cosine_share
        )
        self.lstm.save(folder / LSTM)

    @classmethod
    def load(cls, folder: Path, language: Language) -> "Relatedness":
        weights, header = load_tensors(folder / NETWORK)
        return cls(
            language, weights, NumpyLstm.load(folder / LSTM), header["lstm_share"], header["cosine_share"]
        )

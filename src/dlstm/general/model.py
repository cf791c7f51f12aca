"""The model as it is stored and applied."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from dlstm.general import network
from dlstm.general.block import Block
from dlstm.general.contrast import Contrast
from dlstm.general.lstm import Lstm
from dlstm.general.words import Language
from dlstm.support.arrays import Array, load_tensors, save_tensors
from dlstm.text.normalise import plain_words

if TYPE_CHECKING:
    from dlstm.general.entailment import Labeller

NETWORK, LSTM, LABELLER = "network.safetensors", "lstm.safetensors", "entailment"
Texts = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Relatedness:
    language: Language
    weights: dict[str, Array]  # of the alignment network
    lstm: Lstm
    lstm_share: float

    def evidence(self, texts: Texts, extras: Array | None = None) -> Array:
        """A row for each pair: its relatedness within [0, 1], then what else bears on its label."""
        block, pairs = Block.of_pairs(self.language, texts)
        extras = np.empty((len(texts), 0)) if extras is None else extras
        aligned, unmatched = network.predict(self.weights, block, pairs, extras)
        blend = aligned + self.lstm_share * (self.lstm.relatedness(block, pairs) - aligned)
        return np.column_stack([np.where(pairs[:, 0] == pairs[:, 1], 1, blend), aligned, unmatched])

    def save(self, folder: Path) -> None:
        """All but the language, which several models may share."""
        save_tensors(folder / NETWORK, self.weights, lstm_share=self.lstm_share)
        self.lstm.save(folder / LSTM)

    @classmethod
    def load(cls, folder: Path, language: Language) -> "Relatedness":
        weights, header = load_tensors(folder / NETWORK)
        return cls(language, weights, Lstm.load(folder / LSTM), header["lstm_share"])


class General:
    def __init__(self, folder: Path) -> None:
        self._folder, self.language = folder, Language(folder)
        self.relatedness = Relatedness.load(folder, self.language)

    def judge(self, texts: Texts, with_entailment: bool) -> tuple[Array, list[str] | None]:
        evidence = self.relatedness.evidence(texts)
        labels = self._labeller.predict(contrasts(self.language, texts), evidence) if with_entailment else None
        return evidence[:, 0], labels

    @functools.cached_property
    def _labeller(self) -> "Labeller":
        from dlstm.general.entailment import Labeller  # it brings SciPy, which scores do without

        return Labeller.load(self._folder / LABELLER)


def sentence_block(language: Language, texts: Sequence[str]) -> Block:
    return Block(language, list(map(plain_words, texts)))


def contrasts(language: Language, texts: Texts) -> list[Contrast]:
    """Of the words as they were typed: what looks like a typo may be another name."""
    return [Contrast(language.read(first), language.read(second)) for first, second in texts]

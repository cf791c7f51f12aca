"""What the interface needs of a relatedness model, and the Siamese network's way of providing it."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
import torch

from dlstm.entailment.head import Differences, EntailmentHead
from dlstm.inference.reader import Reader
from dlstm.relatedness.checkpoint import Checkpoint
from dlstm.relatedness.dataset import Sentences
from dlstm.relatedness.network import Network
from dlstm.support import exact
from dlstm.support.arrays import Array
from dlstm.text.sentence import Sentence

WEIGHTS = "relatedness.safetensors"
HEAD = "entailment"


class Encoded(NamedTuple):
    tokens: tuple[str, ...]
    vector: Array
    has_known_word: bool


class Scorer(Protocol):
    dimension: int
    has_entailment: bool

    def encode(self, parses: Sequence[Sentence]) -> list[Encoded]: ...

    def judge(
        self, pairs: Sequence[tuple[Encoded, Encoded]], with_entailment: bool
    ) -> tuple[Array, list[str] | None]:
        """Relatedness within [0, 1], and labels if they are wanted and the model has any."""


def differences_of(pairs: Sequence[tuple[Encoded, Encoded]], reader: Reader) -> Differences:
    vectors = reader.vectors(token for pair in pairs for sentence in pair for token in sentence.tokens)
    return Differences.of([(first.tokens, second.tokens) for first, second in pairs], vectors)


class DlstmScorer:
    def __init__(self, folder: Path, reader: Reader, device: str) -> None:
        checkpoint = Checkpoint.load(folder / WEIGHTS)
        # In double precision, a sentence's vector does not depend on the batch that it is in.
        self._network = Network(checkpoint).to(device, torch.float64)
        self._reader, self._input_size = reader, checkpoint.input_size
        self.dimension = self._network.encode(Sentences.build([["?"]], [[False]], {}, self._input_size)).size
        self._head = EntailmentHead.load(folder / HEAD) if (folder / HEAD).is_dir() else None
        self.has_entailment = self._head is not None

    def encode(self, parses: Sequence[Sentence]) -> list[Encoded]:
        tokens = [tuple(map(sys.intern, parse.tokens)) for parse in parses]
        vectors = self._reader.vectors(token for own in tokens for token in own).by_word
        masks = [parse.mask for parse in parses]
        encoded = self._network.encode(Sentences.build(tokens, masks, vectors, self._input_size))
        return [
            Encoded(
                own,
                vector.copy(),
                any(token in vectors and any(map(str.isalnum, token)) for token in own),
            )
            for own, vector in zip(tokens, encoded, strict=True)
        ]

    def judge(
        self, pairs: Sequence[tuple[Encoded, Encoded]], with_entailment: bool
    ) -> tuple[Array, list[str] | None]:
        vectors = np.array([(first.vector, second.vector) for first, second in pairs])
        labels = (
            self._head.predict(differences_of(pairs, self._reader), vectors)
            if with_entailment and self._head
            else None
        )
        return exact.exp(-np.abs(vectors[:, 0] - vectors[:, 1]).sum(1)), labels

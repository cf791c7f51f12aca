"""What the interface needs of a relatedness model, and the D-LSTM's way of providing it."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
import torch

from dlstm.common.batching import batches_by_length
from dlstm.common.tensors import Array
from dlstm.inference.reader import Reader
from dlstm.relatedness.dataset import Sentences
from dlstm.relatedness.network import DLSTM, pad
from dlstm.relatedness.tuned.head import Differences, EntailmentHead
from dlstm.relatedness.weights import Checkpoint
from dlstm.text.sentence import Sentence

WEIGHTS = "relatedness.safetensors"
HEAD = "entailment"
BATCH_TOKENS = 2048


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
        self._network = DLSTM(checkpoint.weights[0], checkpoint.alpha).to(device, torch.float64)
        self._reader, self._device = reader, device
        self.dimension = self._network.lstm.hidden_size
        self._head = EntailmentHead.load(folder / HEAD) if (folder / HEAD).is_dir() else None
        self.has_entailment = self._head is not None

    @torch.inference_mode()
    def encode(self, parses: Sequence[Sentence]) -> list[Encoded]:
        tokens = [tuple(map(sys.intern, parse.tokens)) for parse in parses]
        vectors = self._reader.vectors(token for own in tokens for token in own).by_word
        sentences = Sentences.build(
            tokens, [parse.mask for parse in parses], vectors, self._network.lstm.input_size
        )
        table = torch.as_tensor(sentences.vectors, dtype=torch.float64, device=self._device)
        encoded = np.empty((len(parses), self.dimension))
        for chosen in batches_by_length(np.diff(sentences.starts), BATCH_TOKENS):
            words, mask, lengths = (
                torch.as_tensor(part, device=self._device) for part in pad(sentences, chosen)
            )
            encoded[chosen] = self._network(table[words], mask, lengths).cpu()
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
        return np.exp(-np.abs(vectors[:, 0] - vectors[:, 1]).sum(1)), labels

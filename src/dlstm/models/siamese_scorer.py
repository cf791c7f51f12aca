"""A D-LSTM model folder behind `dlstm.load`."""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from dlstm.models.folder import Manifest
from dlstm.models.parsed_scorer import Encoded, ParsedScorer
from dlstm.models.trust import Trust
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.dataset import Sentences, distances
from dlstm.siamese.network import Network
from dlstm.support import exact
from dlstm.support.arrays import Array
from dlstm.text.sentence import Sentence

WEIGHTS = "relatedness.safetensors"


class SiameseScorer(ParsedScorer):
    def __init__(self, folder: Path, manifest: Manifest, device: str, trust: Trust) -> None:
        super().__init__(folder, manifest, device, trust)
        checkpoint = Checkpoint.load(folder / WEIGHTS)
        # In double precision, a sentence's vector does not depend on the batch that it is in.
        self._network = Network(checkpoint).to(device, torch.float64)
        self._input_size = checkpoint.input_size
        self.dimension = self._network.encode(Sentences.build([["?"]], [[False]], {}, self._input_size)).size

    def _encode(self, parses: Sequence[Sentence]) -> list[Encoded]:
        tokens = [tuple(map(sys.intern, parse.tokens)) for parse in parses]
        vectors = self.reader.vectors(token for own in tokens for token in own).by_word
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

    def _judge(
        self, pairs: Sequence[tuple[Encoded, Encoded]], with_entailment: bool
    ) -> tuple[Array, list[str] | None]:
        apart = distances(np.array([(first.vector, second.vector) for first, second in pairs]))
        head, labels = self._head, None
        if with_entailment and head:
            labels = head.likeliest(head.probabilities(self._differences(pairs), apart))
        return exact.exp(-apart), labels

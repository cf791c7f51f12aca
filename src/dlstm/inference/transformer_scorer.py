"""A transformer model folder behind `dlstm.load`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dlstm.inference.folder import Manifest
from dlstm.inference.parsed_scorer import Encoded, ParsedScorer
from dlstm.inference.stored_encoder import check_encoder
from dlstm.inference.trust import Trust
from dlstm.relatedness.transformer.training import FineTuned
from dlstm.support.arrays import Array
from dlstm.text.sentence import Sentence


class TransformerScorer(ParsedScorer):
    def __init__(self, folder: Path, manifest: Manifest, device: str, trust: Trust) -> None:
        check_encoder(folder, manifest, trust)
        super().__init__(folder, manifest, device, trust)
        model = FineTuned.load(folder)
        self._network, self._head = model.network.to(device), model.head
        self.dimension, self.has_entailment = self._network.dimension, self._head is not None

    def _encode(self, parses: Sequence[Sentence]) -> list[Encoded]:
        pieces, special = self._network.pieces(parses), set(self._network.tokenizer.all_special_ids)
        return [
            Encoded(tuple(parse.tokens), vector.copy(), not special.issuperset(own.ids))
            for parse, own, vector in zip(parses, pieces, self._network.vectors(parses), strict=True)
        ]

    def _judge(
        self, pairs: Sequence[tuple[Encoded, Encoded]], with_entailment: bool
    ) -> tuple[Array, list[str] | None]:
        verdicts = self._network.judge(np.array([(first.vector, second.vector) for first, second in pairs]))
        labels = (
            verdicts.labels(self._head, self._differences(pairs)) if with_entailment and self._head else None
        )
        return verdicts.relatedness, labels

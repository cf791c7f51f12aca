"""A transformer model folder behind `dlstm.load`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dlstm.models.folder import Manifest
from dlstm.models.parsed_scorer import Encoded, ParsedScorer
from dlstm.models.trust import Trust, check_encoder
from dlstm.support.arrays import Array
from dlstm.text.sentence import Sentence
from dlstm.transformer.labels import vote
from dlstm.transformer.masked import MaskedEncoder


class TransformerScorer(ParsedScorer):
    def __init__(self, folder: Path, manifest: Manifest, device: str, trust: Trust) -> None:
        check_encoder(folder, manifest, trust)
        super().__init__(folder, manifest, device, trust)
        self._network = MaskedEncoder.load(folder).to(device)
        self.dimension = self._network.dimension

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
            vote(self._head, self._differences(pairs), verdicts) if with_entailment and self._head else None
        )
        return verdicts.relatedness, labels

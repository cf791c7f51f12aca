"""A folder with a fine-tuned transformer. Its network and a lexical head make different mistakes, so they vote."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dlstm.learning.stacker import Differences, Stacker
from dlstm.models.folder import Manifest
from dlstm.models.masked import MaskedEncoder, Verdicts
from dlstm.models.parsed import Encoded, ParsedScorer
from dlstm.models.trust import Trust, check_encoder
from dlstm.siamese.dataset import distances
from dlstm.support.arrays import Array
from dlstm.text.sentence import Sentence

NETWORK_VOTE = 0.25  # against 1 for the head: the network is the surer of itself and the less often right


def vote(head: Stacker, differences: Differences, verdicts: Verdicts) -> list[str]:
    lexical = head.probabilities(differences, distances(verdicts.vectors))
    return head.likeliest(NETWORK_VOTE * verdicts.probabilities + lexical)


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

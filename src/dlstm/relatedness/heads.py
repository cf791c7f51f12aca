"""The learned entailment head over each seed of a checkpoint."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from dlstm.corpora.pairs import Pair
from dlstm.entailment.head import Differences, EntailmentHead
from dlstm.relatedness.checkpoint import Checkpoint
from dlstm.relatedness.dataset import encode_pairs
from dlstm.relatedness.scoring import encode_both
from dlstm.support.arrays import Array
from dlstm.support.files import atomic, write_json
from dlstm.support.params import HeadSettings
from dlstm.text.sentence import Sentence
from dlstm.text.word_vectors import WordVectors


class Heads:
    """A folder with one head for each seed, or none if the pairs have no labels."""

    def __init__(
        self, folder: Path, checkpoint: Checkpoint, parses: Mapping[str, Sentence], vectors: WordVectors
    ) -> None:
        self._folder, self._checkpoint, self._parses, self._vectors = folder, checkpoint, parses, vectors

    def fit(self, pairs: Sequence[Pair], settings: HeadSettings) -> None:
        labels = [pair.entailment for pair in pairs if pair.entailment]
        with atomic(self._folder) as partial:
            write_json(partial / "labels.json", sorted(set(labels)))
            if labels:
                differences, encoded = self._inputs(pairs)
                for seed, own in encoded.items():
                    EntailmentHead.fit(differences, own, labels, settings, seed).save(partial / str(seed))

    def predict(self, pairs: Sequence[Pair]) -> Array:
        """(seeds, pairs)."""
        differences, encoded = self._inputs(pairs)
        return np.array(
            [
                EntailmentHead.load(self._folder / str(seed)).predict(differences, own)
                for seed, own in encoded.items()
            ]
        )

    def _inputs(self, pairs: Sequence[Pair]) -> tuple[Differences, dict[int, Array]]:
        """The pairs' differences, and each seed's (pairs, 2, dimension) sentence vectors."""
        tokens = [(self._parses[pair.first].tokens, self._parses[pair.second].tokens) for pair in pairs]
        encoded = encode_both(
            self._checkpoint, encode_pairs(pairs, self._parses, self._vectors.by_word, (0, 1))
        )
        return Differences.of(tokens, self._vectors), dict(zip(self._checkpoint.seeds, encoded, strict=True))

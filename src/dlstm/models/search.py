"""Search. Vectors and shared words find the candidates, and the model's score helps to rank them."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy import sparse

from dlstm.models.engine import Engine
from dlstm.models.folder import GENERAL
from dlstm.models.hit import Hit
from dlstm.models.neighbours import CELLS, best_columns
from dlstm.models.pairwise import scores_of
from dlstm.models.shared_words import Counts, SharedWords, count
from dlstm.support.arrays import Array
from dlstm.support.messages import in_blocks

CANDIDATES, CANDIDATES_BY_SCORE = 8, 50  # for a query, at least

Rank = Literal["blend", "score"]


class Weights(NamedTuple):
    """Against 1 for the cosine of the vectors. They were chosen on the benchmark's development jobs."""

    words: float
    score: float  # as a share of its range


STATIC, ENCODED = Weights(1.0, 0.5), Weights(0.25, 0.25)


@dataclass(frozen=True)
class Indexed:
    """A list with all that searching it takes."""

    engine: Engine
    texts: Sequence[str]
    vectors: Array  # float16
    counts: Counts

    @classmethod
    def of(cls, engine: Engine, texts: Sequence[str]) -> "Indexed":
        vectors = engine.positions(texts) if texts else np.empty((0, 0), np.float16)
        return cls(engine, list(texts), vectors, count(texts))

    def plus(self, texts: Sequence[str]) -> "Indexed":
        new = Indexed.of(self.engine, texts)
        if not texts or not self.texts:
            return new if texts else self
        counts = sparse.vstack([self.counts, new.counts], format="csr")
        return Indexed(self.engine, [*self.texts, *texts], np.vstack([self.vectors, new.vectors]), counts)

    def lacking(self, texts: Sequence[str]) -> list[str]:
        return [text for text in dict.fromkeys(texts) if text not in self._rows]

    def only(self, texts: Sequence[str]) -> "Indexed":
        """Of texts that it has."""
        rows = [self._rows[text] for text in texts]
        return Indexed(self.engine, texts, self.vectors[rows], self.counts[rows])

    def positions(self, texts: Sequence[str]) -> Array:
        return self.vectors[[self._rows[text] for text in texts]]

    def search(
        self,
        queries: Sequence[str],
        top: int,
        threshold: float | None = None,
        rank: Rank = "blend",
        weights: Weights | None = None,
    ) -> list[list[Hit]]:
        """Of equal rows, the earlier comes first."""
        if threshold != self.engine.manifest.score_range[0]:
            self.engine.checked_threshold(threshold)
        if not self.texts:
            return [[] for _ in queries]
        weights = weights or (
            STATIC if getattr(self.engine.manifest, "kind", "") in (GENERAL, "dlstm") else ENCODED
        )
        wanted = max(CANDIDATES, top + 3)
        if rank == "score":
            wanted = max(self.engine.scorer.cheap_pairs // max(len(queries), 1), CANDIDATES_BY_SCORE, 2 * top)
        wanted = min(wanted, len(self.texts))
        step = max(min(CELLS // len(self.texts), self.engine.block // wanted), 1)
        found = []
        for block in in_blocks(queries, step, len(queries), "Searching"):
            likeness = self.engine.positions(block).astype(np.float32) @ self._wide_vectors.T
            if rank == "blend":
                likeness += weights.words * self._words.cosines(block)
            candidates = best_columns(likeness, wanted)
            pairs = np.column_stack([np.repeat(np.arange(len(block)), wanted), candidates.ravel()])
            merits = scores = scores_of(self.engine, block, self.texts, pairs).reshape(candidates.shape)
            if rank == "blend":
                # Rounded, since the products of equal rows may differ in their last digit.
                likest = np.take_along_axis(likeness, candidates, 1).round(4)
                merits = likest + weights.score * self.engine.share(scores)
            for rows, own, order in zip(candidates, scores, np.lexsort((candidates, -merits)), strict=True):
                hits = (Hit(int(rows[at]), self.texts[rows[at]], float(own[at])) for at in order)
                found.append([hit for hit in hits if threshold is None or hit.score >= threshold][:top])
        return found

    @functools.cached_property
    def _rows(self) -> dict[str, int]:
        return {text: row for row, text in enumerate(self.texts)}

    @functools.cached_property
    def _wide_vectors(self) -> Array:
        return self.vectors.astype(np.float32)

    @functools.cached_property
    def _words(self) -> SharedWords:
        return SharedWords(self.counts)

"""Search. Vectors and shared words find the candidates, and the model's score helps to rank them."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from dlstm.lists.hit import Hit
from dlstm.lists.neighbours import COSINES_AT_ONCE, best_columns
from dlstm.lists.shared_words import Counts, SharedWords, count
from dlstm.models.engine import Engine
from dlstm.support.arrays import Array
from dlstm.support.messages import in_blocks

CANDIDATES = 8  # for a query, at least

Ranking = list[tuple[Hit, float]]  # a query's hits with their merits, the best first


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

    def search(self, queries: Sequence[str], top: int, threshold: float | None = None) -> list[list[Hit]]:
        """Of equal rows, the earlier comes first."""
        rankings = self._rankings(queries, max(CANDIDATES, top + 3), threshold)
        return [[hit for hit, _ in ranking[:top]] for ranking in rankings]

    def one_to_one(self, queries: Sequence[str], threshold: float | None = None) -> list[list[Hit]]:
        """One hit or none for each query, and no row twice. The surest matches are made first."""
        found: list[list[Hit]] = [[] for _ in queries]
        waiting, is_free = list(range(len(queries))), np.ones(len(self.texts), bool)
        while waiting and is_free.any():
            rankings = self._rankings([queries[query] for query in waiting], CANDIDATES, threshold, is_free)
            offers = [
                (merit, query, hit)
                for query, own in zip(waiting, rankings, strict=True)
                for hit, merit in own
            ]
            for _, query, hit in sorted(offers, key=lambda offer: -offer[0]):
                if is_free[hit.index] and not found[query]:
                    found[query], is_free[hit.index] = [hit], False
            # A query that lost all its candidates to others looks again among the rows that are left.
            waiting = [
                query for query, own in zip(waiting, rankings, strict=True) if own and not found[query]
            ]
        return found

    def _rankings(
        self, queries: Sequence[str], wanted: int, threshold: float | None, is_free: Array | None = None
    ) -> list[Ranking]:
        if threshold != self.engine.manifest.score_range[0]:
            self.engine.checked_threshold(threshold)
        if not self.texts:
            return [[] for _ in queries]
        word_weight, score_weight = self.engine.scorer.search_weights
        wanted = min(wanted, len(self.texts) if is_free is None else int(is_free.sum()))
        step = max(min(COSINES_AT_ONCE // len(self.texts), self.engine.block // wanted), 1)
        found = []
        for block in in_blocks(queries, step, len(queries), "Searching"):
            likeness = self.engine.positions(block, as_queries=True).astype(np.float32) @ self._wide_vectors.T
            likeness += word_weight * self._words.cosines(block)
            if is_free is not None:
                likeness[:, ~is_free] = -np.inf
            candidates = best_columns(likeness, wanted)
            pairs = [
                (query, self.texts[row])
                for query, rows in zip(block, candidates, strict=True)
                for row in rows
            ]
            scores = self.engine.hit_scores(pairs).reshape(candidates.shape)
            # Rounded, since the products of equal rows may differ in their last digit.
            merits = np.take_along_axis(likeness, candidates, 1).round(4) + score_weight * self.engine.share(
                scores
            )
            order = np.lexsort((candidates, -merits))
            for own in zip(
                *(np.take_along_axis(part, order, 1).tolist() for part in (candidates, scores, merits)),
                strict=True,
            ):
                found.append(
                    [
                        (Hit(row, self.texts[row], score), merit)
                        for row, score, merit in zip(*own, strict=True)
                        if threshold is None or score >= threshold
                    ]
                )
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

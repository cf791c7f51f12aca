"""Duplicates. In the order of the list, each row is kept, or joins a kept row that says the same."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dlstm.models.engine import Engine
from dlstm.models.folder import GENERAL
from dlstm.models.neighbours import NONE, Neighbours, best_columns
from dlstm.models.pairwise import scores_of
from dlstm.models.telling_apart import differ_in_codes, hold_up
from dlstm.support.arrays import Array
from dlstm.support.messages import in_blocks

BLOCK = 2048  # rows that are settled together
# A row's neighbours are scored in rounds, for as long as none fits and one came near the threshold.
ROUNDS, NEAR = (1, 2, 4, 8, 16), 0.1
# A pair's cosine is seldom further below its score, as a share of the range. In `general` it is part of the score.
LEEWAY, GENERAL_LEEWAY, HIGHEST_FLOOR = 0.2, 0.05, 0.7

Positions = Callable[[Sequence[str]], Array]


class Match(NamedTuple):
    kept: int
    score: float


def duplicates(
    engine: Engine,
    sentences: Sequence[str],
    threshold: float | None,
    chain: bool = False,
    positions: Positions | None = None,
) -> dict[int, Match]:
    """Each dropped row's kept row. `positions` may know the vectors already."""
    threshold, firsts = engine.checked_threshold(threshold), _firsts(sentences)
    texts, places = list(firsts), list(firsts.values())
    if chain:
        from dlstm.models.chains import chains

        pairs = np.column_stack([np.arange(len(texts)), chains(engine, texts, threshold) if texts else []])
        pairs = pairs[pairs[:, 0] != pairs[:, 1]].astype(int)
        matches = map(Match, pairs[:, 1].tolist(), scores_of(engine, texts, texts, pairs).tolist())
        found = dict(zip(pairs[:, 0].tolist(), matches, strict=True))
    else:
        found = _Finder(engine, texts, threshold, positions).within()
    by_text = {texts[row]: Match(places[kept], score) for row, (kept, score) in found.items()}
    top = engine.manifest.score_range[1]
    return {
        row: by_text.get(text, Match(firsts[text], top))
        for row, text in enumerate(sentences)
        if text in by_text or firsts[text] != row
    }


def already_in(
    engine: Engine,
    sentences: Sequence[str],
    others: Sequence[str],
    threshold: float | None,
    positions: Positions | None = None,
) -> dict[int, Match]:
    """For each row that has a duplicate among `others`, that one."""
    threshold, known = engine.checked_threshold(threshold), _firsts(others)
    texts, places = list(dict.fromkeys([*known, *sentences])), list(known.values())
    found = _Finder(engine, texts, threshold, positions).against(len(known))
    by_text = {text: Match(place, engine.manifest.score_range[1]) for text, place in known.items()}
    by_text |= {texts[row]: Match(places[kept], score) for row, (kept, score) in found.items()}
    return {row: by_text[text] for row, text in enumerate(sentences) if text in by_text}


def groups_of(matches: dict[int, Match]) -> list[list[int]]:
    """Each begins with its kept row."""
    groups: dict[int, list[int]] = {}
    for row, match in sorted(matches.items()):
        groups.setdefault(match.kept, [match.kept]).append(row)
    return sorted(groups.values())


def _firsts(sentences: Sequence[str]) -> dict[str, int]:
    places: dict[str, int] = {}
    for row, text in enumerate(sentences):
        places.setdefault(text, row)
    return places


class _Finder:
    """For distinct texts. Vectors find a row's candidates among the kept rows, and the model judges those."""

    def __init__(
        self, engine: Engine, texts: Sequence[str], threshold: float, positions: Positions | None
    ) -> None:
        self._engine, self._texts, self._threshold = engine, texts, threshold
        self._positions, self._kept = positions or engine.positions, Neighbours()
        self._found: dict[int, Match] = {}
        # A short list can afford more candidates from the start, and a very short one all pairs.
        affordable = 2 * engine.scorer.cheap_pairs // max(len(texts), 1)
        self._ends = sorted({max(end, min(affordable, len(texts))) for end in ROUNDS})
        is_exact = affordable >= len(texts) - 1
        leeway = GENERAL_LEEWAY if getattr(engine.manifest, "kind", "") == GENERAL else LEEWAY
        self._least_cosine = -2 if is_exact else min(float(engine.share(threshold)) - leeway, HIGHEST_FLOOR)

    def within(self) -> dict[int, Match]:
        for rows, vectors in self._blocks(0, len(self._texts)):
            earlier = np.where(np.tri(len(rows), k=-1, dtype=bool), vectors @ vectors.T, -np.inf)
            near = best_columns(earlier, min(self._ends[-1], len(rows)))
            known, cosines = self._kept.nearest(vectors, self._ends[-1])
            candidates = np.hstack([known, rows[near]])
            self._settle(rows, candidates, np.hstack([cosines, np.take_along_axis(earlier, near, 1)]))
            is_kept = np.array([row not in self._found for row in rows.tolist()])
            self._kept.add(rows[is_kept], vectors[is_kept])
        return self._found

    def against(self, known: int) -> dict[int, Match]:
        """The first `known` texts are kept, and no other."""
        for rows, vectors in self._blocks(0, known):
            self._kept.add(rows, vectors)
        for rows, vectors in self._blocks(known, len(self._texts)):
            self._settle(rows, *self._kept.nearest(vectors, self._ends[-1]))
        return self._found

    def _blocks(self, start: int, end: int) -> Iterator[tuple[Array, Array]]:
        size = min(BLOCK, self._engine.scorer.cheap_pairs)
        for rows in in_blocks(range(start, end), size, end - start, "Finding duplicates"):
            yield np.array(rows), self._positions([self._texts[row] for row in rows]).astype(np.float32)

    def _settle(self, rows: Array, candidates: Array, cosines: Array) -> None:
        """A row waits for the earlier rows of its block that it is near, since only a kept row can take it."""
        order = np.argsort(-cosines, axis=1, kind="stable")
        ranked = np.take_along_axis(np.where(cosines >= self._least_cosine, candidates, NONE), order, 1)
        waiting = {
            row: [other for other in others if other != NONE]
            for row, others in zip(rows.tolist(), ranked.tolist(), strict=True)
        }
        while waiting:
            ready = {row: others for row, others in waiting.items() if waiting.keys().isdisjoint(others)}
            self._match({row: self._possible(row, others) for row, others in ready.items()})
            waiting = {row: others for row, others in waiting.items() if row not in ready}

    def _possible(self, row: int, others: list[int]) -> list[int]:
        text, texts = self._texts[row], self._texts
        return [
            other for other in others if other not in self._found and not differ_in_codes(text, texts[other])
        ]

    def _match(self, candidates: dict[int, list[int]]) -> None:
        low, high = self._engine.manifest.score_range
        for start, end in zip([0, *self._ends], self._ends, strict=False):
            pairs = np.array(
                [(other, row) for row, others in candidates.items() for other in others[start:end]]
            )
            if not len(pairs):
                return
            scores = scores_of(self._engine, self._texts, self._texts, pairs)
            fitting: dict[int, list[Match]] = {}
            for at in np.flatnonzero(scores >= self._threshold).tolist():
                fitting.setdefault(int(pairs[at, 1]), []).append(Match(int(pairs[at, 0]), float(scores[at])))
            self._take_nearest(fitting)
            close = pairs[scores >= self._threshold - NEAR * (high - low), 1].tolist()
            candidates = {row: candidates[row] for row in close if row not in self._found}

    def _take_nearest(self, fitting: dict[int, list[Match]]) -> None:
        """Each row takes the nearest of its matches that holds up."""
        left = {row: own[::-1] for row, own in fitting.items()}
        while best := {row: own.pop() for row, own in left.items() if own and row not in self._found}:
            pairs = [(self._texts[match.kept], self._texts[row]) for row, match in best.items()]
            holds = hold_up(self._engine, pairs, self._threshold)
            self._found.update(item for item, is_held in zip(best.items(), holds, strict=True) if is_held)

"""The task's four F1 metrics, as its script evalF1.pl (2016) computes them."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from dlstm.support.arrays import Array
from dlstm.text.chunked import ChunkedPair, Link

TITLES = {"ali": "Ali", "type": "Type", "score": "Score", "type_score": "Type+Score"}
METRICS = tuple(TITLES)
PUNCTUATION = frozenset(".,:'`?;\"-")  # exactly these nine, and only as whole tokens

TokenLinks = dict[tuple[int, int], tuple[float, Link]]  # two tokens, to their weight and their line


class Scorer:
    def __init__(self, gold: Sequence[ChunkedPair]) -> None:
        self._ignored = {
            pair.id: [
                {index for index, token in enumerate(tokens) if token in PUNCTUATION}
                for tokens in pair.tokens
            ]
            for pair in gold
        }
        self._gold = {key: self._token_links(key, links) for key, links in _links_by_id(gold).items()}

    def score(self, system: Iterable[ChunkedPair]) -> dict[str, float]:
        return {name: float(value) for name, value in f1_scores(np.sum(self.tallies(system), axis=0)).items()}

    def tallies(self, system: Iterable[ChunkedPair]) -> list[list[float]]:
        """One for each pair of either side, those of the gold file first."""
        links = _links_by_id(system)
        return [self.tally(key, links.get(key, [])) for key in self._gold | links]

    def tally(self, pair_id: str, links: Iterable[Link]) -> list[float]:
        """The weight of the system's links, then of those right by each metric; then the same of gold's."""
        found, gold = self._token_links(pair_id, links), self._gold.get(pair_id, {})
        precise, recalled = (
            [math.fsum(weight for weight, _ in own.values()), 0, 0, 0, 0] for own in (found, gold)
        )
        for key, (weight, link) in found.items():
            if key in gold:
                gold_weight, gold_link = gold[key]
                for metric, credit in enumerate(_credits(gold_link, link), 1):
                    precise[metric] += weight * credit
                    recalled[metric] += gold_weight * credit
        return precise + recalled

    def _token_links(self, pair_id: str, links: Iterable[Link]) -> TokenLinks:
        skip_first, skip_second = self._ignored.get(pair_id, (set(), set()))
        lines = {  # where two lines link the same tokens, the later one counts
            (i, j): link
            for link in links
            for i in link.first
            if i not in skip_first
            for j in link.second
            if j not in skip_second
        }
        left, right = Counter(i for i, _ in lines), Counter(j for _, j in lines)
        return {(i, j): (1 / max(left[i], right[j]), link) for (i, j), link in lines.items()}


def f1_scores(tally: Array) -> dict[str, Array]:
    """From a sum or mean of tallies, whose kinds are the first axis."""
    (found, *precise), (gold, *recalled) = np.split(tally, 2)
    return {
        name: f1(_ratio(right, found), _ratio(met, gold))
        for name, right, met in zip(METRICS, precise, recalled, strict=True)
    }


def _links_by_id(pairs: Iterable[ChunkedPair]) -> dict[str, list[Link]]:
    links: dict[str, list[Link]] = {}
    for pair in pairs:
        links.setdefault(pair.id, []).extend(pair.aligned)
    return links


def _credits(gold: Link, system: Link) -> tuple[float, float, float, float]:
    gold_tags, system_tags = set(gold.label.split("_")), set(system.label.split("_"))
    overlap = len(gold_tags & system_tags) / len(gold_tags | system_tags)
    closeness = 1 - abs((gold.score or 0) - (system.score or 0)) / 5
    return 1, overlap, closeness, overlap * closeness


def _ratio(part: Array | float, whole: Array | float) -> Array:
    return np.asarray(part / np.where(whole, whole, np.inf))


def f1(precision: Array, recall: Array) -> Array:
    return _ratio(2 * precision * recall, precision + recall)


def chunk_f1(gold: Sequence[ChunkedPair], system: Sequence[ChunkedPair]) -> float:
    """A chunk is right if it has exactly the tokens of a gold chunk."""
    expected, found = (
        {
            (number, side, chunk)
            for number, pair in enumerate(pairs)
            for side in (0, 1)
            for chunk in pair.chunks[side]
        }
        for pairs in (gold, system)
    )
    shared = len(expected & found)
    return float(f1(_ratio(shared, len(found)), _ratio(shared, len(expected))))

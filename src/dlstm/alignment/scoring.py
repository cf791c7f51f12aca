"""The task's four F1 metrics, as its script evalF1.pl (2016) computes them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from dlstm.corpora.chunked import ChunkedPair, Link

METRICS = ("ali", "type", "score", "type_score")
PUNCTUATION = frozenset(".,:'`?;\"-")  # exactly these nine, and only as whole tokens

TokenLinks = dict[tuple[str, int, int], tuple[float, Link]]  # (pair id, i, j) to its weight and its line


class Scorer:
    def __init__(self, gold: Sequence[ChunkedPair]) -> None:
        self._ignored = {
            pair.id: [
                {index for index, token in enumerate(tokens) if token in PUNCTUATION}
                for tokens in pair.tokens
            ]
            for pair in gold
        }
        self.gold_links = self.token_links(gold)

    def token_links(self, pairs: Iterable[ChunkedPair]) -> TokenLinks:
        lines: dict[str, dict[tuple[int, int], Link]] = defaultdict(dict)
        for pair in pairs:
            skip_first, skip_second = self._ignored.get(pair.id, (set(), set()))
            for link in pair.aligned:  # where two lines link the same tokens, the later one counts
                lines[pair.id].update(
                    {
                        (i, j): link
                        for i in link.first
                        if i not in skip_first
                        for j in link.second
                        if j not in skip_second
                    }
                )
        weighted = {}
        for pair_id, links in lines.items():
            left, right = Counter(i for i, _ in links), Counter(j for _, j in links)
            for (i, j), link in links.items():
                weighted[pair_id, i, j] = (1 / max(left[i], right[j]), link)
        return weighted

    def score(self, system: Iterable[ChunkedPair]) -> dict[str, float]:
        system_links = self.token_links(system)
        precise, recalled = [0.0] * len(METRICS), [0.0] * len(METRICS)
        for key, (system_weight, system_link) in system_links.items():
            if key in self.gold_links:
                gold_weight, gold_link = self.gold_links[key]
                for metric, credit in enumerate(_credits(gold_link, system_link)):
                    precise[metric] += system_weight * credit
                    recalled[metric] += gold_weight * credit
        system_total, gold_total = (
            sum(weight for weight, _ in links.values()) for links in (system_links, self.gold_links)
        )
        return {
            name: f1(_ratio(precise[metric], system_total), _ratio(recalled[metric], gold_total))
            for metric, name in enumerate(METRICS)
        }


def _credits(gold: Link, system: Link) -> tuple[float, float, float, float]:
    gold_tags, system_tags = set(gold.label.split("_")), set(system.label.split("_"))
    overlap = len(gold_tags & system_tags) / len(gold_tags | system_tags)
    closeness = 1 - abs((gold.score or 0) - (system.score or 0)) / 5
    return 1, overlap, closeness, overlap * closeness


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def f1(precision: float, recall: float) -> float:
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
    return f1(_ratio(shared, len(found)), _ratio(shared, len(expected)))

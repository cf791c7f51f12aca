"""Put right the links that a dictionary can see to be wrong, for a model folder with an aligner of its own.

That aligner learned from few opposites and numbers. The package's has learned them from drills instead.
"""

from dataclasses import replace

from dlstm.corpora.chunked import Chunk, ChunkedPair, Link
from dlstm.general.contrast import Contrast
from dlstm.general.dictionary import Dictionary
from dlstm.general.words import Word
from dlstm.models.hints import words_of
from dlstm.text.english import PREPOSITIONS

# A corrected link's relation, and its score on the task's scale of 1 to 5.
OPPOSED, SIMILAR = ("OPPO", 4), ("SIMI", 3)


class Corrector:
    def __init__(self, dictionary: Dictionary) -> None:
        self._dictionary = dictionary

    def corrected(self, pair: ChunkedPair) -> ChunkedPair:
        words = [[words_of(self._dictionary, token) for token in tokens] for tokens in pair.tokens]

        def contrast(first: Chunk, second: Chunk) -> Contrast:
            sides = zip(words, (first, second), strict=True)
            one, two = ([word for index in chunk for word in own[index]] for own, chunk in sides)
            return Contrast(one, two)

        links = pair.aligned
        spare = [[link.sides[side] for link in pair.links if not link.sides[1 - side]] for side in (0, 1)]
        for first in spare[0].copy():
            if second := next(
                (chunk for chunk in spare[1] if contrast(first, chunk).has_opposite_predicates), None
            ):
                links.append(Link(first, second, *OPPOSED))
                spare[0].remove(first)
                spare[1].remove(second)
        negations = [sum(word.is_negation for own in side for word in own) for side in words]
        if is_negated := negations[0] != negations[1]:
            side = int(negations[1] > negations[0])
            for chunk in spare[side]:
                own = [word for index in chunk for word in words[side][index]]
                if any(w.is_negation for w in own) and all(w.is_negation or w.is_function for w in own):
                    links = _joined(links, chunk, side)
        return pair.with_links(_relabelled(link, contrast(*link.sides), is_negated) for link in links)


def _joined(links: list[Link], negation: Chunk, side: int) -> list[Link]:
    """A lone `never` belongs to the chunk after it, or failing that to the one before."""
    for neighbour in (negation[-1] + 1, negation[0] - 1):
        for link in links:
            if neighbour in link.sides[side]:
                sides = list(link.sides)
                sides[side] = tuple(sorted(sides[side] + negation))
                return [
                    replace(link, first=sides[0], second=sides[1]) if own is link else own for own in links
                ]
    return links


def _relabelled(link: Link, contrast: Contrast, is_negated: bool) -> Link:
    lost, new = contrast.only
    negates = is_negated and len(contrast.negations[0]) != len(contrast.negations[1])
    is_close = link.relation in ("EQUI", "SPE1", "SPE2") or not (lost or new)
    # `not bad` against `good` is no opposite, and neither is `not sleeping` against `eating`.
    is_opposed = not negates if contrast.has_opposite_predicates else negates and is_close
    if is_opposed:
        return link if link.relation == "OPPO" else Link(*link.sides, *OPPOSED)
    if link.relation != "EQUI":
        return link
    if contrast.has_opposites and not negates:
        return Link(*link.sides, *(OPPOSED if any(word.text in PREPOSITIONS for word in new) else SIMILAR))
    is_other_name = len(lost) == len(new) == 1 and not (
        lost[0].is_known or new[0].is_known or _is_cut(lost[0], new[0])
    )
    if is_other_name or all(any(word.is_number for word in own) for own in (lost, new)):
        return Link(*link.sides, *SIMILAR)
    return link


def _is_cut(one: Word, two: Word) -> bool:
    """As `Egypt` is of `Egyptian`."""
    return one.text.startswith(two.text) or two.text.startswith(one.text)

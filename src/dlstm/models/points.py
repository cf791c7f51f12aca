"""The points that each word of a pair costs, in the words as they were typed."""

import difflib
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dlstm.wordwise.model import Charge

TYPED_WORD = re.compile(r"\w+|\S")

WordPoints = dict[str, Any]  # the word, its partner or None, and its points
Points = list[list[WordPoints]]  # for each sentence, one for each word


def points_of(
    pair: tuple[str, str], charged: Sequence[tuple[Sequence[str], Sequence["Charge"]]], span: float
) -> Points:
    """`span` is the width of the score's range."""
    typed = [_as_typed(words, text) for (words, _), text in zip(charged, pair, strict=True)]
    return [
        [
            {"word": word, "partner": None if partner is None else others[partner], "points": share * span}
            for word, (partner, share) in zip(words, charges, strict=True)
        ]
        for words, others, (_, charges) in zip(typed, typed[::-1], charged, strict=True)
    ]


def token_points(words: Sequence[WordPoints], tokens: Sequence[str]) -> list[float]:
    """The same points, for the tokens that the aligner made of the sentence."""
    totals = [0.0] * len(tokens)
    for word, owner in zip(words, _owners([word["word"] for word in words], tokens), strict=True):
        totals[owner] += word["points"]
    return totals


def _as_typed(words: Sequence[str], text: str) -> list[str]:
    """With their capitals. A word that the model respells, as `not` for `n't`, keeps the model's spelling."""
    tokens = TYPED_WORD.findall(text) or [text]
    typed = (tokens[owner] for owner in _owners(words, tokens))
    return [
        own if own.casefold() == word.casefold() else word for word, own in zip(words, typed, strict=True)
    ]


def _owners(words: Sequence[str], tokens: Sequence[str]) -> list[int]:
    """For each word, the token that it was made from. Where the two differ, they are paired in order."""
    folded = [word.casefold() for word in words]
    places = [
        place for place, token in enumerate(tokens) if any(map(str.isalnum, token)) or token in folded
    ] or [0]
    matcher = difflib.SequenceMatcher(None, folded, [tokens[at].casefold() for at in places], autojunk=False)
    owners = []
    for _, start, end, first, last in matcher.get_opcodes():
        between = places[first:last] or [places[max(first - 1, 0)]]
        for step, word in enumerate(folded[start:end]):
            in_order = between[step * len(between) // (end - start)]
            holders = (at for at in (in_order, *between) if word in tokens[at].casefold())
            owners.append(next(holders, in_order))
    return owners

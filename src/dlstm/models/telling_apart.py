"""What keeps two texts from being duplicates, however high they score."""

import functools
import re
from collections.abc import Sequence

import numpy as np

from dlstm.corpora.pairs import CONTRADICTION, NEUTRAL, Texts
from dlstm.general.contrast import contrasts
from dlstm.models.engine import Engine
from dlstm.support.arrays import Array
from dlstm.text.english import FILLERS, NUMBERS

TOKEN = re.compile(r"(?:(?<!\w)[-−](?=\d))?\w+(?:(?:[-./:@]|(?<=\d),(?=\d))\w+)*")
CODE = re.compile(r"[\d@_]|\w\w\.\w+/")  # a digit, an address, a name from a program, or a link
THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
CLAUSE_END = re.compile(r"(?<=[.!?,;:])\s+|\s*\n\s*")
FEWEST_SHARED = 4  # words in shared clauses, from which the rest of two texts is judged alone
LARGE_NUMBERS = ("hundred", "thousand", "million", "billion")
REMEMBERED = 10_000


def differ_in_codes(first: str, second: str) -> bool:
    """In a number or the like, or in a word in capitals. A single capital counts against another, as in `plan A`."""
    (codes, capitals, words), (other_codes, other_capitals, other_words) = _marks(first), _marks(second)
    lost, new = capitals - other_words, other_capitals - words
    return codes != other_codes or bool(lost and new) or any(len(word) > 1 for word in lost | new)


@functools.lru_cache(REMEMBERED)
def _marks(text: str) -> tuple[tuple[str, ...], frozenset[str], frozenset[str]]:
    """Its codes in order, its words in capitals, and all its words."""
    tokens = TOKEN.findall(THOUSANDS.sub("", text))
    words = [token.casefold() for token in tokens]
    codes = tuple(
        str(NUMBERS.get(word, word))
        for word in words
        # `one` is more often a pronoun than a count.
        if word != "one" and (word in NUMBERS or word in LARGE_NUMBERS or CODE.search(word))
    )
    capitals = (token.casefold() for token in tokens if token.isupper() and token != "I")
    return codes, frozenset(() if text.isupper() else capitals), frozenset(words)


def unshared(first: str, second: str) -> tuple[str, str] | None:
    """What is left of each without the clauses of both, such as a greeting. None if they share next to nothing."""
    one, two = (
        {" ".join(re.findall(r"\w+", clause.casefold())): clause for clause in CLAUSE_END.split(text)}
        for text in (first, second)
    )
    shared = one.keys() & two.keys()
    if sum(len(clause.split()) for clause in shared) < FEWEST_SHARED:
        return None
    left, right = (" ".join(clause for key, clause in own.items() if key not in shared) for own in (one, two))
    return (left, right) if left and right else None


def hold_up(engine: Engine, pairs: Texts, threshold: float) -> Array:
    """For pairs that reach the threshold: whether their unshared parts do too, and neither conflict."""
    holds = ~_conflict(engine, pairs)
    if language := getattr(engine.scorer, "language", None):
        holds &= [not contrast.has_opposites for contrast in contrasts(language, pairs)]
    rests = {index: rest for index in np.flatnonzero(holds).tolist() if (rest := unshared(*pairs[index]))}
    texts = list(rests.values())
    holds[list(rests)] = (engine.scores(texts, len(texts)) >= threshold) & ~_conflict(engine, texts)
    return holds


def _conflict(engine: Engine, pairs: Sequence[tuple[str, str]]) -> Array:
    """One contradicts the other; or they have the same words in other roles, so that neither follows."""
    if not engine.has_entailment:
        return np.zeros(len(pairs), bool)
    judged = engine.judge([own for pair in pairs for own in (pair, (pair[1], pair[0]))])
    labels = [str(each.entailment).upper() for each in judged]
    return np.array(
        [
            CONTRADICTION in both or (both == (NEUTRAL, NEUTRAL) and _is_reordered(*pair))
            for pair, both in zip(pairs, zip(labels[::2], labels[1::2], strict=True), strict=True)
        ],
        bool,
    )


def _is_reordered(first: str, second: str) -> bool:
    one, two = (
        [word for word in TOKEN.findall(text.casefold()) if word not in FILLERS] for text in (first, second)
    )
    return one != two and sorted(one) == sorted(two)

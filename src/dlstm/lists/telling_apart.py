"""What keeps two texts from being similar, however high they score."""

import functools
import itertools
import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from dlstm.lists.wording import ORDINALS, words_of
from dlstm.models.engine import Engine
from dlstm.models.language.contrast import contrasts
from dlstm.support.arrays import Array
from dlstm.text.english import FILLERS
from dlstm.text.pairs import CONTRADICTION, NEUTRAL, Texts

CODE = re.compile(r"\d|\w[@.]\w")  # a number or an address
SELDOM_COUNTS = {"one", *ORDINALS.split()}
CLAUSE_END = re.compile(r"(?<=[.!?,;:])\s+|\s*\n\s*")
FEWEST_SHARED = 4  # words in shared clauses, from which the rest of two texts is judged alone


class _Marks(NamedTuple):
    codes: tuple[str, ...]
    neighbours: frozenset[tuple[str, str]]  # each code with the word before it, and with the one after
    labels: frozenset[str]  # the words in capitals, and the letters of codes


def differ_in_codes(first: str, second: str) -> bool:
    """In a number, or in what it counts. A single capital counts against another, as in `plan A`."""
    one, two = _marks(first), _marks(second)
    if one.codes != two.codes:
        in_place = {word for pair in one.neighbours & two.neighbours for word in pair}
        if Counter(one.codes) != Counter(two.codes) or not in_place.issuperset(one.codes):
            return True
    if one.labels == two.labels:
        return False
    lost, new = one.labels.difference(_texts(second)), two.labels.difference(_texts(first))
    return bool(lost and new) or any(len(word) > 1 for word in lost | new)


def _texts(text: str) -> list[str]:
    return [word.text for word in words_of(text)]


@functools.lru_cache(2**17)
def _marks(text: str) -> _Marks:
    words = words_of(text)
    codes = tuple(
        word.text
        for word in words
        if not word.text.isalpha() and CODE.search(word.text) and word.written.lower() not in SELDOM_COUNTS
    )
    labels = (
        word.text
        for word in words
        if word.written.isalpha() and (word.is_in_code or (word.written.isupper() and not text.isupper()))
    )
    neighbours = (
        pair
        for pair in itertools.pairwise(_texts(text) if codes else ())
        if set(pair) & set(codes) and any(map(str.isalpha, pair))
    )
    return _Marks(codes, frozenset(neighbours), frozenset(labels) - {"i"})


def hold_up(engine: Engine, pairs: Texts, threshold: float) -> Array:
    """For pairs that reach the threshold: whether their unshared parts do too, and neither conflict."""
    holds = np.ones(len(pairs), bool)
    if language := engine.scorer.language:
        holds &= [not contrast.has_opposites for contrast in contrasts(language, pairs)]
    holds[holds.copy()] = ~_conflict(engine, list(itertools.compress(pairs, holds)))
    rests = {index: rest for index in np.flatnonzero(holds).tolist() if (rest := _unshared(*pairs[index]))}
    texts = list(rests.values())
    holds[list(rests)] = (engine.scores(texts, len(texts)) >= threshold) & ~_conflict(engine, texts)
    return holds


def _unshared(first: str, second: str) -> tuple[str, str] | None:
    """What is left of each without the clauses of both, such as a greeting. None if they share next to nothing."""
    clauses = CLAUSE_END.split(first), CLAUSE_END.split(second)
    if min(map(len, clauses)) < 2:
        return None
    one, two = ({tuple(_texts(clause)): clause for clause in own} for own in clauses)
    shared = one.keys() & two.keys()
    if sum(map(len, shared)) < FEWEST_SHARED:
        return None
    left, right = (" ".join(clause for key, clause in own.items() if key not in shared) for own in (one, two))
    return (left, right) if left and right else None


def _conflict(engine: Engine, pairs: Texts) -> Array:
    """One contradicts the other; or they have the same words in other roles, so that neither follows."""
    if not engine.has_entailment or not pairs:
        return np.zeros(len(pairs), bool)
    labels = [label.upper() for label in engine.labels([own for pair in pairs for own in (pair, pair[::-1])])]
    return np.array(
        [
            CONTRADICTION in both or (both == (NEUTRAL, NEUTRAL) and _is_reordered(*pair))
            for pair, both in zip(pairs, zip(labels[::2], labels[1::2], strict=True), strict=True)
        ],
        bool,
    )


def _is_reordered(first: str, second: str) -> bool:
    one, two = ([word for word in _texts(text) if word not in FILLERS] for text in (first, second))
    return one != two and sorted(one) == sorted(two)

"""Rows that are the same: in order, every word of each is accounted for in the other. No model has a say."""

import functools
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import TypeVar

from dlstm.lists.counterparts import ARTICLES, Counterparts, Place, unaccented
from dlstm.lists.wording import Word, words_of
from dlstm.models.folder import GENERAL, SHIPPED
from dlstm.models.language.words import Language
from dlstm.support.messages import in_blocks
from dlstm.text.cells import is_missing

CONTRACTED = {"is": "s", "has": "s", "are": "re", "am": "m", "have": "ve", "will": "ll"}  # as in `whats`
PHONE_DIGITS = 7  # from so many on, spaces within a number only group its digits
MIXED_CASE = re.compile("[a-z][A-Z]")
NEXT_CELL = "\n"

T = TypeVar("T")
Cells = tuple[str, ...]  # a row's compared columns
Key = tuple[str, ...]  # its words, in a form that the same rows share but for counterparts
Reading = tuple[Sequence[Word], ...]  # for each cell


@functools.cache
def english() -> Language:
    return Language(SHIPPED / GENERAL)


def joined(cells: Cells) -> str:
    return " ".join(filter(None, cells))


def has_value(cells: Cells) -> bool:
    return not all(map(is_missing, cells))


class Sameness:
    """For the rows of one list, whose words show what is usual in it."""

    def __init__(self, rows: Sequence[Cells]) -> None:
        self._rows, distinct = rows, dict.fromkeys(filter(has_value, rows))
        blocks = in_blocks(distinct, 4096, len(distinct), "Reading")
        self._keys = {cells: _words(cells) for block in blocks for cells in block}
        self._counts = Counter(itertools.chain.from_iterable(map(set, set(self._keys.values()))))
        self._counterparts = Counterparts(english(), self._counts)
        for cells, words in self._keys.items():
            self._keys[cells] = self._key(words)

    def find(self, parts: Sequence[object], known: int = 0) -> dict[int, int]:
        """For each row that is the same as an earlier one of its part, the first such row.

        With `known`, the rows from there on are compared with those before it, and with no other.
        """
        related = self._related_keys()
        kept = defaultdict[tuple[object, Key], list[int]](list)
        fullest: dict[int, Reading] = {}  # of each group, so that `Ct` does not join `Court` with `Crescent`
        firsts: dict[tuple[object, Cells], int] = {}
        found: dict[int, int] = {}
        shared = Counter(self._keys[cells] for cells in self._rows if cells in self._keys)
        for row, (cells, part) in enumerate(zip(self._rows, parts, strict=True)):
            if (key := self._keys.get(cells)) is None or (shared[key] == 1 and key not in related):
                continue
            if (part, cells) not in firsts and row >= known:
                near = {other for own in (key, *related.get(key, ())) for other in kept.get((part, own), ())}
                for other in sorted(near):
                    if both := self._merged(
                        fullest.get(other) or _reading(self._rows[other]), _reading(cells)
                    ):
                        firsts[part, cells], fullest[other] = other, both
                        break
            if (part, cells) in firsts:
                found[row] = firsts[part, cells]
            elif known and row >= known:
                continue
            if (first := firsts.setdefault((part, cells), row)) not in kept[part, key]:
                kept[part, key].append(first)
        return {row: first for row, first in found.items() if row >= known}

    def are_same(self, first: str, second: str) -> bool:
        return self._merged(_reading((first,)), _reading((second,))) is not None

    def _key(self, words: Key) -> Key:
        """Two words are joined where the list has them as one too, so that `log in` meets `login`."""
        key: list[str] = []
        for word in words:
            if key and (whole := key[-1] + CONTRACTED.get(word, word)) in self._counts and whole.isalpha():
                key[-1] = whole
            elif word not in ARTICLES:
                key.append(word)
        return tuple(map(unaccented, key))

    def _related_keys(self) -> dict[Key, set[Key]]:
        """Those that have the same letters, and those whose words may be counterparts one by one."""
        keys, related = set(self._keys.values()), defaultdict[Key, set[Key]](set)
        by_letters = defaultdict[int, list[Key]](list)
        for key in keys:
            by_letters[hash("".join(key))].append(key)
        pairs = (pair for own in by_letters.values() for pair in itertools.permutations(own, 2))
        for key, other in itertools.chain(pairs, _word_by_word(list(keys), self._counterparts.partners())):
            related[key].add(other)
        return dict(related)

    def _merged(self, first: Reading, second: Reading) -> Reading | None:
        """The fuller form of each word. None if a word is not accounted for."""
        cells = []
        for one, two in zip(first, second, strict=True):
            if (words := self._merged_cell(one, two)) is None:
                return None
            cells.append(words)
        return tuple(cells)

    def _merged_cell(self, first: Sequence[Word], second: Sequence[Word]) -> list[Word] | None:
        merged, one, two = list[Word](), Place(first, 0), Place(second, 0)
        while one.at < len(one.words) or two.at < len(two.words):
            if not (step := next(self._steps(one, two), None)):
                return None
            full, count, other, other_count = step
            merged += full.words[full.at : full.at + count]
            one, two = Place(full.words, full.at + count), Place(other.words, other.at + other_count)
        return merged

    def _steps(self, one: Place, two: Place) -> Iterator[tuple[Place, int, Place, int]]:
        """The ways in which the next words account for each other: the fuller side and the other, with their counts."""
        sides = [(one, two), (two, one)]
        if one.at < len(one.words) and two.at < len(two.words):
            if one.word.text == two.word.text and not _differ_by_case(one, two):
                yield one, 1, two, 1
            yield from (
                (own, count, other, 1) for own, other in sides if (count := _pieces(own, other.word.text)) > 1
            )
            yield from (
                (own, 1, other, 1) for own, other in sides if self._counterparts.stands_for(other, own)
            )
        yield from (
            (own, 1, other, 0) for own, other in sides if own.at < len(own.words) and self._is_article(own)
        )

    def _is_article(self, place: Place) -> bool:
        """Not as in `vitamin A`, `a few`, or the French `il a`."""
        word, before, after = place.word, place.neighbour(-1), place.neighbour(1)
        if word.text not in ARTICLES or not after.isalpha() or after in ("few", "little"):
            return False
        if word.text == "the":
            return True
        is_letter = place.words[place.at + 1].written[0].isupper() if not before else word.written.isupper()
        follows_noun = before and (not before.isalpha() or {*english().word(before).parts} <= {*"nP"})
        follows_noun = follows_noun and not english().word(before).is_function
        return not is_letter and not follows_noun and self._counterparts.is_english(place.others)


def _reading(cells: Cells) -> Reading:
    return tuple(() if is_missing(cell) else words_of(cell) for cell in cells)


def _words(cells: Cells) -> Key:
    words: list[str] = []
    for cell in _reading(cells):
        words += [NEXT_CELL] * bool(words) + [word.text for word in cell]
    return tuple(words)


def _differ_by_case(first: Place, second: Place) -> bool:
    """Capitals matter only where both writers chose them: in a code such as `aBc`, or a unit such as `Mb`."""
    written = first.word.written, second.word.written
    if written[0] == written[1] or any(map(str.islower, written)) or first.is_caseless or second.is_caseless:
        return False
    is_unit = first.neighbour(-1)[-1:].isdigit() and len(written[0]) == 2 and first.at > 1
    return is_unit or all(map(MIXED_CASE.search, written))


def _pieces(place: Place, whole: str) -> int:
    """How many words from `place` on are `whole` with spaces in it. 0 if the spaces change what it says."""
    pieces: list[str] = []
    for word in place.words[place.at :]:
        start = "".join(pieces)
        if pieces and start + CONTRACTED.get(word.text, "?") == whole:
            return len(pieces) + 1
        pieces.append(word.text)
        if not whole.startswith(start + word.text) or start + word.text == whole:
            break
    if "".join(pieces) != whole:
        return 0
    if whole[-1].isdigit():  # 1 2 is not 12
        return len(pieces) * (whole.isdigit() and len(whole) >= PHONE_DIGITS)
    read, parts = english().word(whole), list(map(english().word, pieces))
    is_negated = read.is_negation != any(part.is_negation for part in parts)  # now here
    is_opposed = parts[0].is_function and (pieces[0] == "a" or any(map(read.opposes, parts)))  # a typical
    return 0 if read.is_known and (is_negated or is_opposed) else len(pieces)


def _word_by_word(keys: list[Key], partners: Mapping[str, set[str]]) -> Iterator[tuple[Key, Key]]:
    """The pairs of keys that have equal words or partners throughout. Keys that differ early are soon apart."""
    waiting = [(own, own, 0) for own in _grouped(keys, len).values()]
    while waiting:
        left, right, at = waiting.pop()
        if at == len(left[0]):
            yield from ((one, two) for one in left for two in right if one != two)
            continue
        by_word = _grouped(right, itemgetter(at))
        for word, own in (by_word if left is right else _grouped(left, itemgetter(at))).items():
            others = by_word.get(word, [])
            if word in partners and (near := by_word.keys() & partners[word]):
                others = [*others, *(key for other in near for key in by_word[other])]
            if len(others) > 1 or (others and others != own):
                waiting.append((own, others, at + 1))


def _grouped(keys: list[Key], part: Callable[[Key], T]) -> dict[T, list[Key]]:
    groups = defaultdict[T, list[Key]](list)
    for key in keys:
        groups[part(key)].append(key)
    return groups

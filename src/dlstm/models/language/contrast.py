"""What one sentence of a pair says and the other does not. The work grows only with the number of words."""

import itertools
from collections import defaultdict, deque
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property

from dlstm.models.language.words import Language, Word
from dlstm.text.english import BE, FILLERS
from dlstm.text.pairs import Texts

CONJUNCTIONS = ("and", "or")


def root(word: Word) -> str:
    """The same for a word's forms."""
    return min(sorted(word.lemmas), key=len)


@dataclass(frozen=True)
class Contrast:
    first: Sequence[Word]  # the premise
    second: Sequence[Word]
    mends_name: bool = False  # what was read as a typo may be another name

    @cached_property
    def only(self) -> tuple[list[Word], list[Word]]:
        """Each side's words that the other lacks in any form, less fillers and negations."""
        if len(self.first) == len(self.second):
            changed = [
                pair for pair in zip(self.first, self.second, strict=True) if pair[0].text != pair[1].text
            ]
            if len(changed) == 1:  # whether or not the two words stand elsewhere too
                ((lost, new),) = changed
                return _lacking([lost], [new]), _lacking([new], [lost])
        return _lacking(self.first, self.second), _lacking(self.second, self.first)

    @cached_property
    def negations(self) -> tuple[list[str], list[str]]:
        first, second = (
            [word.text for word in side if word.is_negation] for side in (self.first, self.second)
        )
        return first, second

    @cached_property
    def has_opposites(self) -> bool:
        return any(one.opposes(two) for one, two in self._opposite_lemmas)

    @cached_property
    def has_opposite_predicates(self) -> bool:
        return any(one.contradicts(two) for one, two in self._opposite_lemmas)

    @cached_property
    def swaps_roles(self) -> bool:
        """Three shared words stand in reverse order, as around a verb. Moving a phrase does not do that."""
        first, second = _active(self.first), _active(self.second)
        by_lemma, by_synset = (defaultdict[str, deque[int]](deque) for _ in range(2))
        new = set(self.only[1])
        for place, word in enumerate(second):
            for lemma in word.lemmas:
                by_lemma[lemma].append(place)
            for synset in word.synsets if word in new else ():
                by_synset[synset].append(place)
        partners: dict[int, Word] = {}  # by their places in the second sentence, in the order of the first
        for word in (word for word in first if word.text not in FILLERS or word.text in BE):
            for index, keys in ((by_lemma, word.lemmas), (by_synset, word.synsets)):
                if (free := _first_free([index[key] for key in index.keys() & keys], partners)) is not None:
                    partners[free] = word
                    break
        links = [
            (place, word.text in BE) for place, word in partners.items() if word.text not in CONJUNCTIONS
        ]
        latest = itertools.accumulate((-1 if is_be else place for place, is_be in links), max)
        earliest = itertools.accumulate(
            (len(second) if is_be else place for place, is_be in links[::-1]), min
        )
        return any(
            before > place > after
            for (place, _), before, after in zip(links, latest, list(earliest)[::-1], strict=True)
        )

    @cached_property
    def _opposite_lemmas(self) -> list[tuple[Word, Word]]:
        lost, new = self.only
        lemmas = frozenset().union(*(word.lemmas for word in new))
        return [(one, two) for one in lost if not one.opposites.isdisjoint(lemmas) for two in new]


def _first_free(queues: Sequence[deque[int]], taken: Container[int]) -> int | None:
    for queue in queues:
        while queue and queue[0] in taken:
            queue.popleft()
    return min((queue[0] for queue in queues if queue), default=None)


def _lacking(own: Sequence[Word], other: Sequence[Word]) -> list[Word]:
    lemmas = frozenset().union(*(word.lemmas for word in other))
    return [
        word
        for word in dict.fromkeys(own)
        if word.lemmas.isdisjoint(lemmas) and word.text not in FILLERS and not word.is_negation
    ]


def _active(words: Sequence[Word]) -> Sequence[Word]:
    """`X is chased by Y` as `Y chased X`."""
    for by in (n for n, word in enumerate(words) if word.text == "by"):
        for verb in range(by - 1, 0, -1):
            if words[verb].text in BE:
                break
            is_participle = "v" in words[verb].parts and not words[verb].text.endswith("ing")
            if is_participle and any(word.text in BE for word in words[max(verb - 2, 0) : verb]):
                return [
                    *words[by + 1 :],
                    words[verb],
                    *(w for w in words[:verb] if w.text not in BE),
                    *words[verb + 1 : by],
                ]
    return words


def contrasts(language: Language, texts: Texts) -> list[Contrast]:
    found = []
    for pair in texts:
        typed = language.split(pair[0]), language.split(pair[1])
        mended = language.mended(*typed)
        meant = (word for old, new in zip(typed, mended, strict=True) for word in set(new).difference(old))
        first, second = (list(map(language.word, words)) for words in mended)
        found.append(Contrast(first, second, any(language.word(word).is_name for word in meant)))
    return found

"""What one sentence of a pair says and the other does not, and the differences that rule out an entailment."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from dlstm.corpora.pairs import Texts
from dlstm.general.words import Language, Word
from dlstm.text.english import BE, FILLERS

CONJUNCTIONS = ("and", "or")
UNRELATED = 0.2  # two words' cosine
ALSO_NAMES = ("may", "will", "us")


def root(word: Word) -> str:
    """The same for a word's forms."""
    return min(sorted(word.lemmas), key=len)


@dataclass(frozen=True)
class Contrast:
    first: Sequence[Word]  # the premise
    second: Sequence[Word]
    mends_name: bool = False  # what was read as a typo may be another name
    cosine: Callable[[Word, Word], float] = lambda one, two: 1.0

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
        lost, new = self.only
        return any(one.opposes(two) for one in lost for two in new)

    @cached_property
    def has_opposite_predicates(self) -> bool:
        lost, new = self.only
        return any(one.contradicts(two) for one in lost for two in new)

    @cached_property
    def swaps_roles(self) -> bool:
        """Three shared words stand in reverse order, as around a verb. Moving a phrase does not do that."""
        first, second = _active(self.first), _active(self.second)
        places, taken = [], set()
        for word in first:
            free = [n for n, other in enumerate(second) if n not in taken and word.is_form_of(other)]
            free = free or [
                n for n, other in enumerate(second) if other in self.only[1] and word.is_synonym_of(other)
            ]
            if free and word.text not in FILLERS - BE:
                places.append((free[0], word))
                taken.add(free[0])
        ends = [(n, place) for n, (place, word) in enumerate(places) if word.text not in (*BE, *CONJUNCTIONS)]
        return any(
            any(n < middle and other > place for n, other in ends)
            and any(n > middle and other < place for n, other in ends)
            for middle, (place, word) in enumerate(places)
            if word.text not in CONJUNCTIONS
        )

    def rules_out_entailment(self, may_replace: Callable[[Word, Word], bool]) -> bool:
        """`may_replace` says whether a word of the premise is known to entail one of the hypothesis."""
        lost, new = self.only
        sources = lost if len(lost) == len(new) == 1 else self.first
        unexplained = [
            word
            for word in new
            if (not word.is_function or word.text in ALSO_NAMES)
            and not any(own.is_synonym_of(word) or may_replace(own, word) for own in sources)
        ]
        return (
            len(self.negations[0]) != len(self.negations[1])
            or self.has_opposites
            or sum(not word.is_function for word in unexplained) > 1
            or self._changes_one_word(unexplained)
            or self._changes_name(unexplained)
            or self._changes_number(unexplained)
            or self._moves_negation()
            or self.swaps_roles
        )

    def _changes_one_word(self, unexplained: Sequence[Word]) -> bool:
        """For an unrelated word, as from Dawn to Max; or an adjective, whose opposites are too many to list."""
        lost, new = self.only
        if not (len(lost) == len(new) == len(unexplained) == 1) or lost[0].is_function:
            return False
        return ("a" in lost[0].parts and "a" in new[0].parts) or self.cosine(lost[0], new[0]) < UNRELATED

    def _changes_name(self, unexplained: Sequence[Word]) -> bool:
        """A common word that is also a name counts as lost only where it is the one difference."""
        lost, new = self.only
        loses_name = any(word.is_name and (len(lost) == len(new) == 1 or not word.is_common) for word in lost)
        return self.mends_name or any(loses_name or word.is_name for word in unexplained)

    def _changes_number(self, unexplained: Sequence[Word]) -> bool:
        """Or its unit, or the order of two, as from `2-1` to `1-2`. `One man` follows from `a man`."""
        lost, new = self.only
        loses_number = any(word.is_number for word in lost)
        if any(loses_number if word.text in ("1", "one") else word.is_number for word in new):
            return True
        if any(word.is_number and unit in unexplained for word, unit in itertools.pairwise(self.second)):
            return True
        one, two = (
            [word.text for word in side if word.text[-1].isdigit()] for side in (self.first, self.second)
        )
        remaining = iter(one)
        return not all(number in remaining for number in two if number != "1" or "1" in one)

    def _moves_negation(self) -> bool:
        """`He did not say she left`, and `He said she did not leave`."""
        one, two = (
            {
                root(head)
                for n, word in enumerate(side)
                if word.text in ("not", "never")
                for head in [each for each in side[n + 1 :] if not each.is_function][:1]
            }
            for side in (self.first, self.second)
        )
        return bool(one and two and one != two and two <= set(map(root, self.first)))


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
        found.append(
            Contrast(first, second, any(language.word(word).is_name for word in meant), language.cosine)
        )
    return found

"""When two different words are one word: with a typo, without its accents, in another spelling, or cut short.

Each rule errs towards keeping two words apart. All but those for accents and swapped letters need an English
dictionary, since elsewhere one letter can turn `on` into `off`.
"""

import functools
import itertools
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dlstm.lists.wording import Word
from dlstm.models.language.dictionary import PROPER
from dlstm.models.language.words import FOREIGN_WORDS, Language, is_one_edit
from dlstm.text.english import FUNCTION_WORDS

ARTICLES = frozenset(("a", "an", "the"))
VOWELS = frozenset("aeiou")
SHORTEST_MISTYPED, LONG_WORD, LONGEST_WORD, LONGEST_SHORT_FORM = 5, 7, 24, 6  # letters
# A word in this many rows is no typo, unless the right word is in several times as many.
USUAL_ROWS, RARER = 3, 4
ACCENTS = re.compile("(?<=[a-zа-яα-ω])[\u0300-\u036f]+")
LETTERS_WITH_STROKES = str.maketrans("øłđı", "oldi")
# Unlike an umlaut or a tilde, these seldom make another word.
STRESS_MARKS = frozenset("\u0300\u0301\u0302\u0327")
# Where British and American spelling differ, each with the American form.
SPELLINGS = [
    (re.compile(british), american)
    for british, american in {
        "ou(?=[rl])": "o",
        "(?<=..[iy])s(?=[eai])": "z",
        "(?<=[tb])re(?=s?$)": "er",
        "(?<=og)ue|(?<=ram)me|(?<=g)e(?=ment|ing)|(?<=l)le?(?=[eioar]|$)|[ao](?=e[^s])|(?<=min)i(?=um)": "",
        "(?<=en)c(?=es?$)": "s",
        "(?<=r)e(?=ys?$)": "a",
        "y(?=res?$)": "i",
    }.items()
]
# The dictionary has no rule for these: `tapped`, `resend`, `twitchy`.
DERIVED = re.compile(
    r"(?:un|re|pre|non|de)(\w{4,})"
    r"|(\w*[^aeiou][aeiou]([^aeiou]))\3(?:ed|ing|er|est|y)"
    r"|(\w{4,}?)(?:ly|y|less|ness|able)"
)


class Place(NamedTuple):
    words: Sequence[Word]
    at: int

    @property
    def word(self) -> Word:
        return self.words[self.at]

    @property
    def others(self) -> list[Word]:
        return [*self.words[: self.at], *self.words[self.at + 1 :]]

    def neighbour(self, step: int) -> str:
        return self.words[self.at + step].text if 0 <= self.at + step < len(self.words) else ""

    @property
    def is_caseless(self) -> bool:
        """The row is all in capitals, or has none."""
        row = "".join(word.written for word in self.words)
        return row.isupper() or row.islower()

    @property
    def is_among_names(self) -> bool:
        """No other word begins in lower case."""
        return not any(word.written[0].islower() for word in self.others)

    @property
    def is_in_address(self) -> bool:
        """The row begins with a number, and the word is not the next, which would name the street."""
        return self.words[0].text[0].isdigit() and self.at > 1


@functools.lru_cache(2**16)
def unaccented(word: str) -> str:
    if word.isascii():
        return word
    bare = ACCENTS.sub("", unicodedata.normalize("NFD", word)).translate(LETTERS_WITH_STROKES)
    return unicodedata.normalize("NFC", bare)


class Counterparts:
    """For the words of one list. `rows` counts the distinct rows that have each."""

    def __init__(self, english: Language, rows: Counter[str]) -> None:
        self._english, self._rows = english, rows

    def stands_for(self, place: Place, full: Place) -> bool:
        """Whether the word at `place` is a faulty or shorter way to write the one at `full`."""
        word, right = place.word.text, full.word.text
        if word == right:
            return False
        if unaccented(right) == word:
            return self._lacks_accents(place, full)
        if not (word.isalpha() and right.isalpha()) or max(len(word), len(right)) > LONGEST_WORD:
            return False
        if self._english.word(word).is_negation or self._english.word(right).is_negation:
            return False
        rules = (self._is_typo, self._is_other_spelling, self._is_singular, self._is_short_form)
        return any(rule(place, full) for rule in rules)

    def is_english(self, words: Sequence[Word]) -> bool:
        """Most are in the dictionary. A word with a capital that it lacks is a name, and counts for nothing."""
        english = foreign = unknown = 0
        for word in (word for word in words if word.text.isalpha() and len(word.text) > 1):
            read = self._english.word(word.text)
            if word.text in FOREIGN_WORDS and not read.is_function:
                foreign += 1
            elif read.parts or read.is_common:
                english += word.text not in ARTICLES
            elif not word.written[0].isupper() or not word.text.isascii():
                unknown += 1
        return english > unknown + 3 * foreign

    def partners(self) -> dict[str, set[str]]:
        """For each word, all others that some rule may accept, and more. All are without their accents."""
        words = {unaccented(word) for word in self._rows if word.isalpha() and len(word) <= LONGEST_WORD}
        partners = defaultdict[str, set[str]](set)
        for one, two in self._possible_pairs(words):
            if one != two:
                partners[one].add(two)
                partners[two].add(one)
        return dict(partners)

    def _possible_pairs(self, words: set[str]) -> Iterator[tuple[str, str]]:
        by_gap, by_synset = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
        for word in words:
            entry = self._english.dictionary.entry(word)
            if entry.parts or word in FUNCTION_WORDS:
                yield from ((word, other) for other in words & {*entry.lemmas, *short_forms(word)})
                for synset in entry.synsets:
                    by_synset[synset].append(word)
                for gap in _gaps(word) if len(word) >= SHORTEST_MISTYPED else ():
                    by_gap[gap].append(word)
        for word in words:
            yield from ((word, other) for gap in _gaps(word) for other in by_gap.get(gap, ()))
            yield from ((word, other) for other in words.intersection(_swaps(word)))
        for synonyms in by_synset.values():
            pairs = itertools.combinations(synonyms, 2)
            yield from (pair for pair in pairs if pair[0][0] == pair[1][0] or min(map(len, pair)) <= 3)

    def _lacks_accents(self, place: Place, full: Place) -> bool:
        """`schon` and `schön` are two words. So the row must be one that was typed without any accents."""
        if any(word.text != unaccented(word.text) for word in place.words):
            return False
        accented = [word for word in full.words if word.text != unaccented(word.text)]
        is_name = bool(full.others) and full.is_among_names and full.word.written.istitle()
        letters = unicodedata.normalize("NFD", full.word.text)
        is_stress = len(place.word.text) >= 6 and {*letters} - {*place.word.text} <= STRESS_MARKS
        return (
            len(accented) > 1
            or (is_stress and letters[-1] not in STRESS_MARKS)
            or is_name
            or (self.is_english(full.others) and self._english.word(place.word.text).is_known)
        )

    def _is_typo(self, place: Place, full: Place) -> bool:
        word, right = place.word.text, full.word.text
        if len(right) < SHORTEST_MISTYPED or not is_one_edit(word, right) or self._is_word(word):
            return False
        if self._rows[word] >= USUAL_ROWS and RARER * self._rows[word] > self._rows[right]:
            return False
        is_swap, is_inner = sorted(word) == sorted(right), (word[0], word[-1]) == (right[0], right[-1])
        read, is_long = self._english.word(right), len(right) >= LONG_WORD
        if not read.is_common or not (full.is_among_names or self.is_english(full.others)):
            return is_swap and is_inner and _is_long_word(full.word)
        if word[0] != right[0] and not is_swap:
            return is_long and word == right[1:] and full.word.written.islower()
        if not is_inner and word[-1] in VOWELS and len(word) >= len(right) and not is_swap:
            return False  # Browne, importante
        is_omission = len(word) < len(right) or word in _doublings(right)
        if self._may_be_name(full) or not self.is_english(full.others):  # Walters is not Waters
            is_telling = is_swap or (is_omission and (is_long or self._is_everyday(right)))
            return PROPER not in read.parts and (is_telling or (is_inner and len(right) > LONG_WORD))
        if is_swap or is_long or len(word) != len(right):
            return True
        changed = {letter for pair in zip(word, right, strict=True) if pair[0] != pair[1] for letter in pair}
        return self._is_everyday(right) or (is_inner and not changed <= VOWELS)

    def _is_other_spelling(self, place: Place, full: Place) -> bool:
        word, right = self._english.word(place.word.text), self._english.word(full.word.text)
        return (
            _american(word.text) == _american(right.text)
            and word.is_synonym_of(right)
            and not (self._may_be_name(place) and PROPER in word.parts + right.parts)
            and self.is_english(full.words)
        )

    def _is_singular(self, place: Place, full: Place) -> bool:
        """Not where the plural is a word of its own, as `glasses` is."""
        word, plural = self._english.word(place.word.text), self._english.word(full.word.text)
        return (
            plural.text.endswith("s")
            and plural.text not in self._english.dictionary.lines
            and word.text in plural.lemmas
            and len(word.text) > 2
            and full.word.written.islower()  # Cedar Hills is not Cedar Hill
            and not plural.is_function
            and not self._may_be_name(place)
            and self.is_english(full.others)
        )

    def _is_short_form(self, place: Place, full: Place) -> bool:
        short, right = self._english.word(place.word.text), self._english.word(full.word.text)
        if not place.others or short.is_function or len(short.text) > len(right.text) - 2:
            return False
        has_vowel, is_unit = not VOWELS.isdisjoint(short.text), place.neighbour(-1)[-1:].isdigit()
        is_marked = place.word.is_dotted and place.word.written[0].isupper()
        if short.is_synonym_of(right) and not short.is_form_of(right):  # the dictionary lists it
            if not _lies_within(short.text, right.text):
                return is_unit and (len(short.text) == 2 or not has_vowel)
            rest = right.text.removeprefix(short.text)  # a day is no daylight, and a town no township
            is_compound = self._is_everyday(rest) and self._english.word(rest).is_common
            is_clipped = "v" not in short.parts and rest != right.text and not is_compound
            return (
                not has_vowel
                or not short.is_common
                or ((is_unit or len(rest) > len(short.text)) and is_clipped)
            )
        if not right.is_common or short.text not in short_forms(right.text) or right.is_form_of(short):
            return False
        if short.is_common:  # a car is no carpet and a mg no microgram, but Apt 4 is an apartment
            is_numbered = place.neighbour(1)[:1].isdigit() or len(place.neighbour(1)) == 1
            is_telling = 3 * len(short.text) <= len(right.text) and not right.text.startswith(short.text)
            return (is_numbered and (is_marked or is_telling)) or (
                is_marked and not has_vowel and not is_unit
            )
        if place.is_in_address:
            return True
        if not self.is_english(full.words) or (place.word.written.isupper() and not place.is_caseless):
            return False  # a Focus ST is no Focus Sport
        if not has_vowel:  # CD is a name, and no card
            return is_marked or not short.parts or place.word.written.istitle()
        is_cut = right.text.startswith(short.text) or len({*short.text[-2:]} - VOWELS) == 2  # Acad, or Dept
        if not is_cut or short.text[-1] in "aiuy" or 5 * len(short.text) > 3 * len(right.text):
            return False
        if is_marked and (place.neighbour(1) or place.is_among_names):  # else the stop may end a sentence
            return True
        if len(short.text) < 3:
            return False
        may_be_name = short.parts or (len(short.pieces) == 1 and short.text[0] not in VOWELS)  # as Dan is
        if may_be_name:
            is_usual = self._is_everyday(right.text) or short.text[0] in VOWELS
            return is_usual and len(right.text) > LONG_WORD + 1
        return len(right.text) >= LONG_WORD - 1

    def _is_word(self, text: str) -> bool:
        word, derived = self._english.word(text), DERIVED.fullmatch(text)
        roots = [self._english.word(root) for root in filter(None, derived.groups())] if derived else []
        return (
            word.is_known or len(word.pieces) == 1 or any(root.is_common for root in roots if root.text[1:])
        )

    def _is_everyday(self, text: str) -> bool:
        """So frequent in lower case that the table of sub-words has it whole."""
        word = self._english.word(text)
        return len(word.pieces) == 1 and not word.is_name

    def _may_be_name(self, place: Place) -> bool:
        """It stands beside a name, as in John Miller, or has a capital within a sentence."""
        beside = [self._english.word(text) for text in map(place.neighbour, (-1, 1)) if text.isalpha()]
        is_in_sentence = place.at > 0 and any(
            len(word.text) > 3 and word.written.islower() for word in place.others
        )
        is_capitalised = place.word.written[0].isupper()
        return (is_capitalised and is_in_sentence) or (
            (is_capitalised or place.is_caseless) and any(word.is_name for word in beside)
        )


def short_forms(word: str) -> set[str]:
    """Its start (Ave), with its last letter (Dept), or its first letter with later consonants (Blvd)."""
    starts = [word[:length] for length in range(1, LONGEST_SHORT_FORM + 1)]
    consonants = [letter for letter in word[1:-1] if letter not in VOWELS]
    forms = {*starts[1:], *(start + word[-1] for start in starts[:4])}
    for count in range(1, 4):
        forms.add(word[0] + "".join(consonants[:count]))
        forms.update(
            word[0] + "".join(inner) + word[-1] for inner in itertools.combinations(consonants, count)
        )
    return {form for form in forms if 2 <= len(form) <= len(word) - 2}


def _is_long_word(word: Word) -> bool:
    """Of any language with an alphabet, and no code. Kirsten and Kristen are too short."""
    if word.is_in_code or len(set(word.text)) < SHORTEST_MISTYPED:
        return False
    return (
        len(word.text) > LONG_WORD
        if word.written.istitle()
        else word.written.islower() and len(word.text) > 5
    )


def _lies_within(short: str, word: str) -> bool:
    letters = iter(word)
    return short[0] == word[0] and all(letter in letters for letter in short)


def _gaps(word: str) -> set[str]:
    """Two words that are one slip apart share one of these."""
    return {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}


def _swaps(word: str) -> list[str]:
    return [word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(1, len(word) - 2)]


def _doublings(word: str) -> list[str]:
    return [word[: at + 1] + word[at:] for at in range(len(word))]


def _american(word: str) -> str:
    for british, american in SPELLINGS:
        word = british.sub(american, word)
    return word

"""Pairs made by small edits that change a sentence's meaning. The corpora have few, and users meet many."""

import random
import string
from collections.abc import Callable, Sequence

from dlstm.corpora.general import scored
from dlstm.corpora.pairs import Corpora, Pair, distinct_sentences
from dlstm.general.block import Block
from dlstm.general.dictionary import PROPER
from dlstm.general.words import Language, Word
from dlstm.text.english import BE, PREPOSITIONS

LONGEST = 14  # words; in a longer sentence, people mind one change less
CHANGED, UNRELATED = 3.5, 1.3  # the most that such a pair should score, from 1 to 5
TRIES = 30

Edited = tuple[list[str], list[str]] | None


class Editor:
    def __init__(self, language: Language, texts: Sequence[str], seed: int) -> None:
        self._language, self._random = language, random.Random(seed)
        self._sentences = [own for own in map(language.read, texts) if len(own) <= LONGEST]
        self._names = [word for word, line in language.dictionary.lines.items() if line.startswith(PROPER)]
        self._like_names = _like_names(language, self._names)

    def pairs(self, count: int) -> list[Pair]:
        """Up to `count` of each kind. A pair's score is the most that it should get."""
        kinds: list[tuple[Callable[[list[Word]], Edited], float, str]] = [
            (self._negated, CHANGED, "CONTRADICTION"),
            (self._opposed, CHANGED, "CONTRADICTION"),
            (self._recounted, CHANGED, "CONTRADICTION"),
            (self._renamed, CHANGED, "NEUTRAL"),
            (self._swapped, CHANGED, "NEUTRAL"),
            (self._fragments, UNRELATED, "NEUTRAL"),
        ]
        pairs = []
        for edit, score, label in kinds:
            for number in range(count if self._sentences else 0):
                tries = (edit(self._random.choice(self._sentences)) for _ in range(TRIES))
                if (edited := next(filter(None, tries), None)) and edited[0] != edited[1]:
                    first, second = self._random.sample([" ".join(words) for words in edited], 2)
                    pairs.append(Pair(f"{edit.__name__[1:]}/{number}", first, second, score, label))
        return pairs

    def _replaced(
        self, words: list[Word], places: list[int], new: Callable[[str], tuple[str, str]]
    ) -> Edited:
        if not places:
            return None
        place, texts = self._random.choice(places), [word.text for word in words]
        first, second = ([*texts[:place], text, *texts[place + 1 :]] for text in new(texts[place]))
        return first, second

    def _negated(self, words: list[Word]) -> Edited:
        if any(word.is_negation for word in words):
            return None
        if places := [n for n, word in enumerate(words) if word.text in BE - {"be", "been", "being"}]:
            negation = self._random.choice(["not", "not", "never"])
            return self._replaced(words, places, lambda verb: (verb, f"{verb} {negation}"))
        places = [n for n, word in enumerate(words) if n and "v" in word.parts and len(word.lemmas) > 1]
        negation = self._random.choice(["never", "did not", "does not", "will not"])
        return self._replaced(words, places, lambda verb: (verb, f"{negation} {verb}"))

    def _opposed(self, words: list[Word]) -> Edited:
        opposites = {
            word.text: own
            for word in words
            if (
                own := [
                    text for text in sorted(word.opposites) if word.contradicts(self._language.word(text))
                ]
            )
        }
        places = [n for n, word in enumerate(words) if word.text in opposites]
        return self._replaced(words, places, lambda text: (text, self._random.choice(opposites[text])))

    def _recounted(self, words: list[Word]) -> Edited:
        digits = self._random.choice([1, 1, 2, 2, 3, 4, 6, 8])
        first, second = (str(self._random.randrange(2, 10**digits)) for _ in range(2))
        places = [n for n, word in enumerate(words) if word.text.isdigit()]
        return self._replaced(words, places, lambda _: (first, second))

    def _renamed(self, words: list[Word]) -> Edited:
        places = [n for n, word in enumerate(words) if word.is_name]
        return self._replaced(words, places, lambda _: self._two_names())

    def _two_names(self) -> tuple[str, str]:
        """Half are as alike as Monday and Tuesday, some are any two, and the rest are made up."""
        if (draw := self._random.random()) < 0.5 and self._like_names:
            return self._random.choice(self._like_names)
        if draw < 0.8 and self._names:
            return self._random.choice(self._names), self._random.choice(self._names)
        first, second = (
            "".join(self._random.choices(string.ascii_lowercase, k=self._random.randint(4, 9)))
            for _ in range(2)
        )
        return first, second

    def _swapped(self, words: list[Word]) -> Edited:
        nouns = [n for n, w in enumerate(words) if w.parts in ("n", "Pn", "P", "") and not w.is_function]
        if len(nouns) < 2:
            return None
        left, right = sorted(self._random.sample(nouns, 2))
        between = words[left + 1 : right]
        if any(word.text in ("and", "or") for word in between) or not any(
            "v" in word.parts or word.text in PREPOSITIONS for word in between
        ):
            return None
        texts = [word.text for word in words]
        if self._random.random() < 0.3:
            texts[left], texts[right] = self._two_names()
        swapped = texts.copy()
        swapped[left], swapped[right] = texts[right], texts[left]
        return texts, swapped

    def _fragments(self, words: list[Word]) -> Edited:
        """Of unrelated sentences: the corpora have no text of one or two words."""

        def fragment(own: list[Word]) -> list[str]:
            start = self._random.randrange(len(own))
            return [w.text for w in own[start : start + self._random.randint(1, 3)] if not w.is_function]

        first, second = fragment(words), fragment(self._random.choice(self._sentences))
        return (first, second) if first and second and set(first).isdisjoint(second) else None


def _like_names(language: Language, names: Sequence[str]) -> list[tuple[str, str]]:
    """Each well-known name with its nearest few, but for its synonyms and forms, such as Syria and Syrian."""
    words = [
        own
        for own in map(language.word, names)
        if len(own.pieces) == 1 and not own.is_common and len(own.text) > 3
    ]
    if not words:
        return []
    directions = Block(language, [(word.text,) for word in words]).directions[1:]
    nearest = (-(directions @ directions.T)).argsort(1, kind="stable")[:, :4]
    return [
        (word.text, other.text)
        for word, indices in zip(words, nearest, strict=True)
        for other in (words[index] for index in indices)
        if word.text[:3] != other.text[:3] and not word.is_synonym_of(other)
    ]


def edited_pairs(language: Language, train: Corpora, count: int, seed: int) -> list[Pair]:
    return Editor(language, distinct_sentences(scored(train)), seed).pairs(count)

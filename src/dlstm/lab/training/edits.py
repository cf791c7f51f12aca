"""Pairs made by small edits that change a sentence's meaning. The corpora have few, and users meet many."""

import functools
import math
import random
import string
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from dlstm.lab.corpora.general import scored
from dlstm.models.general.block import Block
from dlstm.models.language.dictionary import PROPER
from dlstm.models.language.words import DECISIVE_WORDS, Language, Word
from dlstm.support.arrays import Array
from dlstm.text.english import BE, FILLERS, PREPOSITIONS
from dlstm.text.pairs import CONTRADICTION, ENTAILMENT, NEUTRAL, Corpora, Pair, distinct_sentences, targets_of

LONGEST = 14  # words; in a longer sentence, people mind one change less
CHANGED, UNRELATED = 3.2, 1.3  # the most that such a pair should score, from 1 to 5
UNCHANGED = 4.6  # the least that a pair should score whose edit changes nothing
LABEL_ONLY = math.nan  # in place of a bound, for a change that may be slight
TRIES = 30
GROUPS = {kind: [alike.split("/") for alike in groups.split()] for kind, groups in DECISIVE_WORDS.items()}
SIGNS = "+ - * / = == != < > <= >= && || :: ?: -> => ++ += # ^ ~ @ $ € £ ° ′ ′′ << >>"
UNITS = "g kg mg ml l mm cm m km miles inches feet hours minutes seconds days weeks months years mb gb volts"
ARTICLES = ("a", "the")

Edited = tuple[list[str], list[str]] | None
Kind = tuple[Callable[[list[Word]], Edited], float, str]  # an edit, the bound of its score, and its label
T = TypeVar("T")


def generated(attempt: Callable[[], T | None], count: int, tries: int) -> Iterator[T]:
    """Up to `count`. An attempt draws a sentence, and gives None where its change does not apply."""
    for _ in range(count):
        if made := next(filter(None, (attempt() for _ in range(tries))), None):
            yield made


class Editor:
    def __init__(self, language: Language, texts: Sequence[str], seed: int) -> None:
        self._language, self._random = language, random.Random(seed)
        self._sentences = [own for own in map(language.read, texts) if len(own) <= LONGEST]
        self._names = [word for word, line in language.dictionary.lines.items() if line.startswith(PROPER)]
        self._vocabulary = [word for words in self._sentences for word in words if not word.is_function]
        self._like_names = _like_names(language, self._names)

    def pairs(self, count: int) -> list[Pair]:
        """Up to `count` of each kind. A pair's score is a bound, or NaN."""
        pairs = []
        for edit, score, label in self._kinds() if self._sentences else ():
            made = generated(functools.partial(self._attempt, edit), count, TRIES)
            for number, edited in enumerate(own for own in made if own[0] != own[1]):
                texts = [" ".join(filter(None, words)) for words in edited]
                first, second = texts if math.isnan(score) else self._random.sample(texts, 2)
                pairs.append(Pair(f"{edit.__name__[1:]}/{number}", first, second, score, label))
        return pairs

    def _attempt(self, edit: Callable[[list[Word]], Edited]) -> Edited:
        return edit(self._random.choice(self._sentences))

    def _kinds(self) -> list[Kind]:
        return [
            (self._negated, CHANGED, CONTRADICTION),
            (self._opposed, CHANGED, CONTRADICTION),
            (self._recounted, CHANGED, CONTRADICTION),
            (self._like_digits, CHANGED, CONTRADICTION),
            (self._other_unit, CHANGED, NEUTRAL),
            (self._other_sign, CHANGED, NEUTRAL),
            (self._renamed, CHANGED, NEUTRAL),
            (self._swapped, CHANGED, NEUTRAL),
            (self._other_pronoun, CHANGED, NEUTRAL),
            (self._other_question, CHANGED, NEUTRAL),
            (self._other_quantifier, CHANGED, NEUTRAL),
            (self._other_modal, CHANGED, NEUTRAL),
            (self._other_link, CHANGED, NEUTRAL),
            (self._reworded_question, UNCHANGED, ENTAILMENT),
            (self._hedged, CHANGED, NEUTRAL),
            (self._fragments, UNRELATED, NEUTRAL),
            (self._added_word, LABEL_ONLY, NEUTRAL),
            (self._other_word, LABEL_ONLY, NEUTRAL),
            (self._moved_negation, LABEL_ONLY, NEUTRAL),
        ]

    def _replaced(
        self, words: list[Word], places: list[int], new: Callable[[str], tuple[str, str]]
    ) -> Edited:
        if not places:
            return None
        place, texts = self._random.choice(places), [word.text for word in words]
        first, second = ([*texts[:place], text, *texts[place + 1 :]] for text in new(texts[place]))
        return first, second

    def _inserted(self, words: list[Word], places: list[int], one: str, two: str) -> Edited:
        return self._replaced(words, places, lambda text: (f"{one} {text}".strip(), f"{two} {text}".strip()))

    def _two_of(self, kind: str, form: int | None = None) -> tuple[str, str]:
        """Two words of a kind that differ in meaning."""
        one, two = (
            self._random.choice(alike) if form is None else alike[form]
            for alike in self._random.sample(GROUPS[kind], 2)
        )
        return one, two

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
            word.text: [own for own in sorted(word.opposites) if word.contradicts(self._language.word(own))]
            for word in words
        }
        places = [n for n, word in enumerate(words) if opposites[word.text]]
        return self._replaced(words, places, lambda text: (text, self._random.choice(opposites[text])))

    def _recounted(self, words: list[Word]) -> Edited:
        digits = self._random.choice([1, 1, 2, 2, 3, 4, 6, 8])
        first, second = (str(self._random.randrange(2, 10**digits)) for _ in range(2))
        places = [n for n, word in enumerate(words) if word.text.isdigit()]
        return self._replaced(words, places, lambda _: (first, second))

    def _like_digits(self, words: list[Word]) -> Edited:
        """The table gives such numbers nearly the same vector. So it does to a pair of them in either order."""
        number = str(self._random.randrange(10, 10 ** self._random.randint(2, 6)))
        place, digit = self._random.randrange(1, len(number)), self._random.choice(string.digits)
        head, tail = number[:place], number[place:]
        variants = [
            *((number, other) for other in (f"{number}0", f"{head}.{tail}", f"-{number}", tail + head)),
            (number, head + digit + tail[1:]),
            (f"{head} to {tail}", f"{tail} to {head}"),
            (f"{head} {tail}", f"{tail} {head}"),
        ]
        return self._inserted(words, _nouns(words), *self._random.choice(variants))

    def _other_unit(self, words: list[Word]) -> Edited:
        amount = self._random.randrange(2, 500)
        one, two = (f"{amount} {unit}" for unit in self._random.sample(UNITS.split(), 2))
        return self._inserted(words, _nouns(words), one, two)

    def _other_sign(self, words: list[Word]) -> Edited:
        one, two = self._random.sample(SIGNS.split(), 2)
        return self._inserted(words, list(range(1, len(words))), one, self._random.choice([two, two, ""]))

    def _other_pronoun(self, words: list[Word]) -> Edited:
        """As the subject, the object or the owner; or two that change places."""
        if not (verbs := _verbs(words)):
            return None
        texts, verb = [word.text for word in words], verbs[0]
        one, two = self._random.sample(GROUPS["pronoun"], 2)
        if (draw := self._random.random()) < 0.25:
            return [one[0], *texts[verb:]], [two[0], *texts[verb:]]
        if draw < 0.5:
            articles = [n for n, text in enumerate(texts) if text in ARTICLES]
            return self._replaced(words, articles, lambda _: (_owner(one), _owner(two)))
        action = texts[verb : verb + 1 + (texts[verb] in BE)]
        rest = texts[verb + len(action) :] if self._random.random() < 0.5 else []
        if draw < 0.7:
            start = [*texts[:verb], *action]
            return [*start, _object(one), *rest], [*start, _object(two), *rest]
        return [one[0], *action, _object(two), *rest], [two[0], *action, _object(one), *rest]

    def _other_question(self, words: list[Word]) -> Edited:
        if not (verbs := _verbs(words)):
            return None
        texts = [word.text for word in words]
        opening = texts.pop(verbs[0]) if texts[verbs[0]] in BE else self._random.choice(["did", "do", "can"])
        one, two = self._two_of("question")
        return [one, opening, *texts], [two, opening, *texts]

    def _other_quantifier(self, words: list[Word]) -> Edited:
        one, two = self._two_of("quantifier")
        articles = [n for n, word in enumerate(words) if word.text in ARTICLES]
        if self._random.random() < 0.5:
            return self._replaced(words, articles, lambda _: (one, two))
        return self._inserted(words, _nouns(words) + _verbs(words), one, two)

    def _other_modal(self, words: list[Word]) -> Edited:
        one, two = self._two_of("modal")

        def with_modals(verb: str) -> tuple[str, str]:
            plain = "be" if verb in BE else self._language.word(verb).meaning
            return f"{one} {plain}", f"{two} {plain}"

        return self._replaced(words, _verbs(words)[:1], with_modals)

    def _other_link(self, words: list[Word]) -> Edited:
        """Another preposition or conjunction."""
        one, two = self._two_of("link")
        places = [n for n, word in enumerate(words) if word.text in (*PREPOSITIONS, "and")]
        is_kept = self._random.random() < 0.7

        def linked(text: str) -> tuple[str, str]:
            is_other = self._language.word(text).meaning != self._language.word(two).meaning
            return text if is_kept and is_other else one, two

        return self._replaced(words, places, linked)

    def _reworded_question(self, words: list[Word]) -> Edited:
        """In a question about how to do something, the modal says nothing."""
        if not (verbs := [n for n in _verbs(words) if words[n].text not in BE]):
            return None
        rest = [words[verbs[0]].meaning, *(word.text for word in words[verbs[0] + 1 :])]
        opening = self._random.choice(["how", "how", "where"])
        subject = self._random.choice(["i", "i", "we", "you"])
        one, two = self._random.sample([f"do {subject}", f"can {subject}", f"should {subject}"], 2)
        return [opening, one, *rest], [opening, two, *rest]

    def _hedged(self, words: list[Word]) -> Edited:
        hedge = self._language.word(self._two_of("hedge")[0])
        places = _nouns(words) if "a" in hedge.parts and "r" not in hedge.parts else _verbs(words)
        is_verb = "v" in hedge.parts and "a" not in hedge.parts
        return self._inserted(words, places, "", f"{hedge.text} to" if is_verb else hedge.text)

    def _added_word(self, words: list[Word]) -> Edited:
        """The second sentence claims more than the first."""
        word = self._random.choice(self._vocabulary)
        if self._random.random() < 0.3:
            word = self._language.word(self._two_of(self._random.choice(["quantifier", "modal"]))[0])
        is_new = not word.is_negation and not any(map(word.is_form_of, words)) and word.text not in FILLERS
        return self._inserted(words, _nouns(words) + _verbs(words), "", word.text) if is_new else None

    def _other_word(self, words: list[Word]) -> Edited:
        """Of the same part of speech, and no synonym."""
        new = self._random.choice(self._vocabulary)
        if new.is_negation or any(new.is_form_of(word) or new.is_synonym_of(word) for word in words):
            return None
        places = [n for n, word in enumerate(words) if word.parts == new.parts and not word.is_function]
        return self._replaced(words, places, lambda text: (text, new.text))

    def _moved_negation(self, words: list[Word]) -> Edited:
        texts = [word.text for word in words]
        places = [n for n, text in enumerate(texts) if text in BE]
        if not places or any(word.is_negation for word in words):
            return None
        subject, verb = self._two_of("pronoun", 0)[0], self._random.choice(["say", "know", "write", "see"])
        inner = [*texts[: places[0] + 1], "not", *texts[places[0] + 1 :]]
        one, two = self._random.sample([["did not", verb, "that", *texts], ["did", verb, "that", *inner]], 2)
        return [subject, *one], [subject, *two]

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


def _nouns(words: Sequence[Word]) -> list[int]:
    return [n for n, word in enumerate(words) if "n" in word.parts and not word.is_function]


def _verbs(words: Sequence[Word]) -> list[int]:
    """A form of `be`, or an inflected word that can be a verb, after the first word."""
    return [
        n
        for n, word in enumerate(words)
        if n and (word.text in BE or ("v" in word.parts and len(word.lemmas) > 1 and not word.is_function))
    ]


def _object(pronoun: Sequence[str]) -> str:
    return pronoun[0] if pronoun[0] == "you" else pronoun[1]


def _owner(pronoun: Sequence[str]) -> str:
    return pronoun[1] if pronoun[0] in ("you", "she") else pronoun[2]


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


def with_scores(edits: Sequence[Pair]) -> list[Pair]:
    """Less those that teach only a label."""
    return [pair for pair in edits if not math.isnan(pair.score)]


def score_bounds(real: Sequence[Pair], edits: Sequence[Pair]) -> Array:
    """The least and the most that each pair should score, from 0 to 1. An edited pair has only one of them."""
    targets = targets_of([*real, *edits])
    bounds = np.column_stack([targets, targets])
    for own, pair in zip(bounds[len(real) :], edits, strict=True):
        is_floor = pair.entailment == ENTAILMENT
        own[int(is_floor)] = is_floor
    return bounds

"""Generated pairs for the aligner, whose training pairs hold few opposites, negations and unknown names.

Each is a sentence and the same with one chunk changed, so its links are known.
"""

import functools
import random
from collections.abc import Callable, Mapping, Sequence

from dlstm.lab.training.edits import generated
from dlstm.models.language.dictionary import Dictionary
from dlstm.models.language.words import Word
from dlstm.text.chunked import ChunkedPair, Link, chunks_from_starts
from dlstm.text.english import BE, NUMBERS, PREPOSITIONS, is_negation
from dlstm.text.sentence import Sentence

OPPOSED, SIMILAR = ("OPPO", 4), ("SIMI", 3)  # a relation, and its score from 1 to 5
TRIES = 200  # for each pair that is wanted

# What stands for the token in each of the two sentences, and the relation of their chunks.
Change = tuple[list[str], list[str], tuple[str, int]]


class Drills:
    """Each method takes a token and its tag, and gives None where its change does not apply."""

    def __init__(self, dictionary: Dictionary, seed: int) -> None:
        self._dictionary, self._random = dictionary, random.Random(seed)

    def of(
        self, pairs: Sequence[ChunkedPair], parses: Mapping[str, Sentence], count: int
    ) -> list[ChunkedPair]:
        """Up to `count` of each kind."""
        kinds = (self._opposite, self._opposite_thing, self._negation, self._number, self._name)
        attempts = (functools.partial(self._changed, pairs, parses, kind) for kind in kinds)
        return [drill for attempt in attempts for drill in generated(attempt, count, TRIES)]

    def _changed(
        self,
        pairs: Sequence[ChunkedPair],
        parses: Mapping[str, Sentence],
        kind: Callable[[str, str], Change | None],
    ) -> ChunkedPair | None:
        pair, side = self._random.choice(pairs), self._random.randrange(2)
        tokens, chunks, tags = pair.tokens[side], pair.chunks[side], parses[pair.texts[side]].tags
        place = self._random.randrange(len(chunks))
        at = self._random.choice(chunks[place])
        if any(is_negation(token.lower()) for token in tokens) or not (change := kind(tokens[at], tags[at])):
            return None
        *words, relation = change
        sides = [
            [
                [word for index in chunk for word in (own if index == at else [tokens[index]])]
                for chunk in chunks
            ]
            for own in self._random.sample(words, 2)
        ]
        return _linked(sides, place, relation)

    def _opposite(self, token: str, tag: str) -> Change | None:
        is_preposition = token.lower() in PREPOSITIONS
        if not tag.startswith(("JJ", "VB", "RB")) and not is_preposition:
            return None
        opposites = self._opposites(token).items()
        others = [
            own for own, contradicts in opposites if (own in PREPOSITIONS if is_preposition else contradicts)
        ]
        return ([token], [self._random.choice(others)], OPPOSED) if others else None

    def _opposite_thing(self, token: str, tag: str) -> Change | None:
        """In the task's labels, `man` and `woman` are similar."""
        others = [other for other, contradicts in self._opposites(token).items() if not contradicts]
        return ([token], [self._random.choice(others)], SIMILAR) if others and tag in ("NN", "NNS") else None

    def _opposites(self, token: str) -> dict[str, bool]:
        """Each with whether it contradicts the token."""
        word = Word.of(token.lower(), self._dictionary)
        return {other: word.contradicts(Word.of(other, self._dictionary)) for other in sorted(word.opposites)}

    def _negation(self, token: str, tag: str) -> Change | None:
        if token.lower() in BE:
            return [token], [token, self._random.choice(["not", "never"])], OPPOSED
        if tag in ("VBZ", "VBD", "VBP"):
            lemma = min(sorted(self._dictionary.entry(token.lower()).lemmas), key=len)
            helper = {"VBZ": "does", "VBD": "did", "VBP": "do"}[tag]
            return [token], self._random.choice([[helper, "not", lemma], ["never", token]]), OPPOSED
        return None

    def _number(self, token: str, tag: str) -> Change | None:
        if token.isdecimal():
            other = str(self._random.randrange(10 ** (len(token) + self._random.randrange(2))))
        elif token.lower() in NUMBERS:
            other = self._random.choice(list(NUMBERS)[2:13])
        else:
            return None
        return None if other == token.lower() else ([token], [other], SIMILAR)

    def _name(self, token: str, tag: str) -> Change | None:
        """Two that no list of words has."""
        if tag != "NNP":
            return None
        first, second = (
            "".join(
                self._random.choice("bdgklmnprstvz") + self._random.choice("aeiou") for _ in range(4)
            ).title()
            for _ in range(2)
        )
        return [first], [second], SIMILAR


def _linked(sides: Sequence[Sequence[list[str]]], changed: int, relation: tuple[str, int]) -> ChunkedPair:
    """Each side is its chunks' tokens."""
    first, second = (
        chunks_from_starts([at == 0 for chunk in chunks for at in range(len(chunk))]) for chunks in sides
    )
    one, two = ([token for chunk in chunks for token in chunk] for chunks in sides)
    links = [
        Link(own, other, *(relation if place == changed else ("EQUI", 5)))
        for place, (own, other) in enumerate(zip(first, second, strict=True))
        if any(character.isalnum() for index in own for character in one[index])
    ]
    return ChunkedPair("drill", (one, two), (first, second), []).with_links(links)

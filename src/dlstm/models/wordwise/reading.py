"""A sentence as its words and their states."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dlstm.models.language.words import Language, Words
from dlstm.pretrained.word_states import Pieces, WordEncoder, WordStates
from dlstm.text.normalise import plain_apostrophes

# Thai, Lao, Tibetan, Burmese, Khmer, Japanese and Chinese put no blanks between words.
UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
MEANINGFUL_PUNCTUATION = "%‰#&@§"
NUMBER_WITH_SIGN = re.compile(r"[-.]\d")


class Sentence(NamedTuple):
    words: Words
    states: WordStates


class Reader:
    """With a `language`, words are spelled as `general` spells them. Without one, they stay as typed."""

    def __init__(self, encoder: WordEncoder, language: Language | None) -> None:
        self.encoder, self.language = encoder, language

    def read(self, texts: Sequence[str]) -> list[Sentence]:
        split = list(map(self.split, texts))
        states = self.encoder.encode([pieces for _, pieces in split])
        return [Sentence(words, found) for (words, _), found in zip(split, states, strict=True)]

    def split(self, text: str) -> tuple[Words, Sequence[Pieces]]:
        if self.language:
            words = self.language.split(text)
            return words, list(map(self.encoder.pieces, words))
        tokens = (
            unicodedata.normalize("NFKC", plain_apostrophes(text)).encode(errors="replace").decode().split()
        )
        bare = list(filter(None, map(_unpunctuated, tokens))) or tokens or ["?"]
        words, pieces = zip(*(found for token in bare for found in self._words_of(token)), strict=True)
        return words, pieces

    def _words_of(self, token: str) -> Iterator[tuple[str, Pieces]]:
        """In a script without blanks, the encoder's pieces serve as words."""
        pieces = self.encoder.pieces(token)
        parts = (
            [self.encoder.runtime.splitter.text(piece) for piece in pieces] if UNSPACED.search(token) else []
        )
        if "".join(parts) == token:
            yield from ((part, [piece]) for part, piece in zip(parts, pieces, strict=True) if part)
        else:
            yield token, pieces


def _unpunctuated(token: str) -> str:
    """Less the punctuation at its ends."""
    marks = "".join(
        character
        for character in token
        if unicodedata.category(character).startswith("P") and character not in MEANINGFUL_PUNCTUATION
    )
    return token.rstrip(marks) if NUMBER_WITH_SIGN.match(token) else token.strip(marks)

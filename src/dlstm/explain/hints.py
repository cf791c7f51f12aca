"""What a dictionary and a pretrained encoder say of two chunks. The package's aligner learns from these too."""

import functools
from collections.abc import Sequence

import numpy as np

from dlstm.alignment.evidence import Evidence
from dlstm.models.language.contrast import Contrast
from dlstm.models.language.dictionary import Dictionary
from dlstm.models.language.words import Word
from dlstm.pretrained.word_states import WordEncoder, WordStates
from dlstm.support.arrays import Array
from dlstm.support.memory import Memory
from dlstm.text.chunked import Chunk
from dlstm.text.english import PREPOSITIONS
from dlstm.text.normalise import plain_words

REMEMBERED = 50_000  # words, and likewise texts
MEASURES = 7  # of each layer


class Hints:
    """A `Hinter`. Without an encoder, its columns are NaN, which the trees have learned to do without."""

    def __init__(self, dictionary: Dictionary, layers: int, encoder: WordEncoder | None) -> None:
        self._encoder, self._layers = encoder, layers
        self._words = functools.lru_cache(REMEMBERED)(functools.partial(words_of, dictionary))
        self._states = Memory[str, WordStates](REMEMBERED)

    def __call__(self, evidence: Evidence, firsts: Sequence[Chunk], seconds: Sequence[Chunk]) -> Array:
        sentences = evidence.first.parse.tokens, evidence.second.parse.tokens
        first, second = (
            [[word for index in chunk for word in self._words(tokens[index])] for chunk in chunks]
            for tokens, chunks in zip(sentences, (firsts, seconds), strict=True)
        )
        one, two = (
            sum(word.is_negation for token in tokens for word in self._words(token)) for tokens in sentences
        )
        known = [[[one != two, *_differences(Contrast(own, other))] for other in second] for own in first]
        if self._encoder:
            encoded = self._from_encoder(self._encoder, sentences, (firsts, seconds))
        else:
            encoded = np.full((len(firsts), len(seconds), MEASURES * self._layers + 1), np.nan)
        return np.concatenate([np.array(known), encoded], -1, dtype=np.float32)

    def _from_encoder(
        self, encoder: WordEncoder, sentences: Sequence[Sequence[str]], chunks: Sequence[Sequence[Chunk]]
    ) -> Array:
        def states(texts: Sequence[Sequence[str]]) -> list[WordStates]:
            return self._states.values(
                list(map("\t".join, texts)),
                lambda new: encoder.encode([list(map(encoder.pieces, text.split("\t"))) for text in new]),
            )

        first, second = states(sentences)
        cosines = first.cosines(second)
        # (chunks, layers, dimension)
        one, two = (
            _unit(np.array([(own.directions / own.sizes[..., None])[list(chunk)].sum(0) for chunk in side]))
            for own, side in zip((first, second), chunks, strict=True)
        )
        means = np.einsum("ild,jld->ijl", one, two)
        matches = np.array(
            [[_matches(cosines[np.ix_(own, other)]) for other in chunks[1]] for own in chunks[0]]
        )
        # A chunk's words may have better matches elsewhere in the other sentence.
        first_best, second_best = (
            np.array([best[list(chunk)].mean(0) for chunk in side])
            for best, side in zip((cosines.max(1), cosines.max(0)), chunks, strict=True)
        )
        gaps = [first_best[:, None] - matches[:, :, 0], second_best - matches[:, :, 1]]
        one, two = (
            np.array([own.vector for own in states([[tokens[at] for at in chunk] for chunk in side])], float)
            for tokens, side in zip(sentences, chunks, strict=True)
        )
        alone = (one @ two.T)[..., None]
        return np.concatenate([means, matches.reshape(*means.shape[:2], -1), *gaps, alone], -1)


def words_of(dictionary: Dictionary, token: str) -> list[Word]:
    """None for punctuation."""
    is_text = any(map(str.isalnum, token)) or not token.isascii()
    return [Word.of(text, dictionary) for text in plain_words(token) if is_text and text not in "“”‘’…–—"]


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9))


def _matches(cosines: Array) -> list[Array]:
    """How well each side's words are matched, on average and at worst. `cosines` is (words, words, layers)."""
    forward, backward = cosines.max(1), cosines.max(0)
    return [forward.mean(0), backward.mean(0), forward.min(0), backward.min(0)]


def _differences(contrast: Contrast) -> list[float]:
    lost, new = contrast.only
    negates = len(contrast.negations[0]) != len(contrast.negations[1])
    return [
        *(len(lost), len(new), negates, contrast.has_opposites, contrast.has_opposite_predicates),
        contrast.has_opposites and any(word.text in PREPOSITIONS for word in new),
        negates != contrast.has_opposite_predicates,  # `not bad` is no opposite of `good`
        negates and not lost and not new,
        sum(any(word.is_synonym_of(other) for other in new) for word in lost),
        min(sum(word.is_number for word in side) for side in (lost, new)),
        min(sum(not word.is_known for word in side) for side in (lost, new)),
        any(one.text.startswith(two.text) or two.text.startswith(one.text) for one in lost for two in new),
    ]

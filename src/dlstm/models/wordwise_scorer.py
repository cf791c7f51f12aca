"""A model folder of the kind `wordwise` behind `dlstm.load`."""

import functools
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dlstm.corpora.pairs import Texts
from dlstm.general.labels import EntailmentLabeller
from dlstm.general.words import Language, is_foreign
from dlstm.models.borrowed import downloading, language_folder
from dlstm.models.folder import HEAD
from dlstm.models.scorer import Memory
from dlstm.models.trust import Trust
from dlstm.support.arrays import Array, load_tensors
from dlstm.support.records import read_json
from dlstm.transformer.word_states import WordEncoder
from dlstm.wordwise.model import ADAPTER, SETUP, Charge, Setup, SumOverWords, indexed, load_reader
from dlstm.wordwise.reading import Reader, Sentence

REMEMBERED_WORDS = 400_000  # the states of one take 1.5 kB


class WordwiseScorer:
    cheap_pairs = 3000
    reader = None

    def __init__(self, folder: Path, trust: Trust) -> None:
        self._setup = setup = Setup(**read_json(folder / SETUP))
        trust.check_pretrained(setup.encoder)
        self.language = Language(language_folder(folder, setup.language, trust)) if setup.language else None
        with downloading():
            self._reader = load_reader(setup.encoder, setup.layers, folder / ADAPTER, self.language)
        self._is_adapted = bool(load_tensors(folder / ADAPTER)[0])
        self._model = SumOverWords.load(folder, self.language)
        self._labeller = EntailmentLabeller.load(folder / HEAD) if (folder / HEAD).is_dir() else None
        self.dimension = self._reader.encoder.runtime.dimension
        self.has_entailment = self._labeller is not None
        self._recent = Memory[Sentence](REMEMBERED_WORDS, lambda sentence: len(sentence.words))

    def judge(self, texts: Texts, with_entailment: bool) -> tuple[Array, list[str] | None]:
        sentences, pairs = indexed(texts)
        if with_entailment and self._labeller and self.language:
            evidence = self._model.evidence(self._read(sentences), pairs)
            return evidence[:, 0], self._labeller.predict(self.language, texts, evidence)
        return self._model.relatedness(self._read(sentences), pairs), None

    def charges(self, pair: tuple[str, str]) -> list[tuple[Sequence[str], list[Charge]]]:
        first, second = self._read(pair)
        return list(zip((first.words, second.words), self._model.charges(first, second), strict=True))

    def encode(self, texts: Sequence[str]) -> Array:
        return np.array([sentence.states.vector for sentence in self._read(texts)])

    def positions(self, texts: Sequence[str]) -> Array:
        """The adapter helps to compare words, but makes a whole text's vector worse for finding its like."""
        if not self._is_adapted:
            return self.encode(texts)
        return np.array([sentence.states.vector for sentence in self._unadapted.read(texts)])

    def can_read(self, texts: Sequence[str]) -> list[bool]:
        return [not (self.language and is_foreign(self.language.read(text))) for text in texts]

    def forget(self) -> None:
        self._recent.clear()
        self._reader.encoder.pieces.cache_clear()
        if self.language:
            self.language.forget()

    def _read(self, texts: Sequence[str]) -> list[Sentence]:
        return self._recent.values(texts, self._reader.read)

    @functools.cached_property
    def _unadapted(self) -> Reader:
        return Reader(WordEncoder(self._setup.encoder, self._setup.layers[-1:]), self.language)

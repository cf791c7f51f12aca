"""A model folder of the kind `wordwise` behind `dlstm.load`."""

import functools
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dlstm.models.folder import GENERAL, HEAD, WORDWISE
from dlstm.models.general.labels import EntailmentLabeller
from dlstm.models.language.words import Language
from dlstm.models.scorer import Scorer
from dlstm.models.trust import Trust, downloading, lending_folder
from dlstm.models.wordwise.model import ADAPTER, SETUP, Charge, Setup, SumOverWords, load_reader
from dlstm.models.wordwise.reading import Reader, Sentence
from dlstm.pretrained.judges import Judge, cosines, load_judge, nli_labels
from dlstm.pretrained.word_states import WordEncoder
from dlstm.support.arrays import Array, load_tensors
from dlstm.support.memory import Memory
from dlstm.support.records import read_json
from dlstm.text.batches import indexed
from dlstm.text.normalise import spelled_out
from dlstm.text.pairs import Texts

REMEMBERED_WORDS = 400_000  # the states of one take 1.5 kB


class WordwiseScorer(Scorer):
    cheap_pairs = 3000
    has_points = has_encoder = True

    def __init__(self, folder: Path, device: str, trust: Trust) -> None:
        self._setup = setup = Setup(**read_json(folder / SETUP))
        self._device = device
        for name in filter(None, (setup.encoder, setup.nli)):
            trust.check_pretrained(name)
        if setup.language:
            self.language = Language(lending_folder(folder, GENERAL, setup.language, trust))
        weights = lending_folder(folder, WORDWISE, setup.weights, trust) if setup.weights else folder
        with downloading():
            self._reader = load_reader(setup.encoder, setup.layers, weights / ADAPTER, self.language)
        self._is_adapted = bool(load_tensors(weights / ADAPTER)[0])
        self._model = SumOverWords.load(weights, self.language)
        self._labeller = EntailmentLabeller.load(folder / HEAD) if (folder / HEAD).is_dir() else None
        self.dimension = self._reader.encoder.runtime.dimension
        self.has_entailment = bool(self._labeller or setup.nli)
        self._recent = Memory[str, Sentence](REMEMBERED_WORDS, lambda sentence: len(sentence.words))

    def judge(self, texts: Texts, with_entailment: bool) -> tuple[Array, list[str] | None]:
        sentences, pairs = indexed(texts)
        if with_entailment and self._labeller and self.language:
            evidence = self._model.evidence(self._read(sentences), pairs)
            return evidence[:, 0], self._labeller.predict(self.language, texts, evidence)
        scores = self._model.relatedness(self._read(sentences), pairs)
        return scores, self._nli_labels(texts) if with_entailment and self._setup.nli else None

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

    def forget(self) -> None:
        self._recent.clear()
        self._reader.encoder.pieces.cache_clear()
        super().forget()

    def _nli_labels(self, texts: Texts) -> list[str]:
        plain = [(spelled_out(first), spelled_out(second)) for first, second in texts]
        verdicts, least = self._nli.log_probabilities(plain), self._setup.contradiction_cosine or 0
        return nli_labels(verdicts, cosines(self.positions, texts), least)

    def _read(self, texts: Sequence[str]) -> list[Sentence]:
        return self._recent.values(texts, self._reader.read)

    @functools.cached_property
    def _nli(self) -> Judge:
        """Scores need neither its download nor its memory."""
        with downloading():
            return load_judge(str(self._setup.nli), self._device)

    @functools.cached_property
    def _unadapted(self) -> Reader:
        return Reader(WordEncoder(self._setup.encoder, self._setup.layers[-1:]), self.language)

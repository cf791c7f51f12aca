"""What the models that parse have in common: each sentence is encoded alone, and remembered."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dlstm.learning.stacker import Differences, Stacker
from dlstm.models.folder import HEAD, MANIFEST, Manifest, damaged
from dlstm.models.reader import Reader, StoredVectors
from dlstm.models.scorer import Scorer, batches
from dlstm.models.trust import Trust
from dlstm.siamese.entailment import differences_of
from dlstm.support.arrays import Array
from dlstm.support.memory import Memory
from dlstm.text.normalise import spelled_out
from dlstm.text.pairs import Texts
from dlstm.text.sentence import Sentence

REMEMBERED_NUMBERS = 20_000_000  # in the vectors of recent sentences: 400,000 sentences for `sick`
PARSED_CHARACTERS = 50_000  # at a time: some 10,000 tokens


class Encoded(NamedTuple):
    tokens: tuple[str, ...]
    vector: Array
    has_known_word: bool


class ParsedScorer(Scorer):
    reader: Reader
    cheap_pairs = 200_000
    needs_tags = False  # the mask comes out the same without them, and the whole tree does not

    def __init__(self, folder: Path, manifest: Manifest, device: str, trust: Trust) -> None:
        if manifest.text is None:
            raise damaged(folder, f"{MANIFEST} does not say how it reads text")
        self.reader = Reader(manifest.text, StoredVectors(folder), device, trust)
        self._calibration = manifest.calibration
        self._head = Stacker.load(folder / HEAD) if (folder / HEAD).is_dir() else None
        self.has_entailment = self._head is not None
        self._recent = Memory[str, Encoded](REMEMBERED_NUMBERS, lambda _: max(self.dimension, 50))

    @abstractmethod
    def _encode(self, parses: Sequence[Sentence]) -> list[Encoded]: ...

    @abstractmethod
    def _judge(
        self, pairs: Sequence[tuple[Encoded, Encoded]], with_entailment: bool
    ) -> tuple[Array, list[str] | None]: ...

    def judge(self, texts: Texts, with_entailment: bool) -> tuple[Array, list[str] | None]:
        encoded = self._encoded([text for pair in texts for text in pair])
        raw, labels = self._judge(list(zip(encoded[::2], encoded[1::2], strict=True)), with_entailment)
        return np.interp(raw, *self._calibration), labels

    def encode(self, texts: Sequence[str]) -> Array:
        return np.array([sentence.vector for sentence in self._encoded(texts)])

    def can_read(self, texts: Sequence[str]) -> list[bool]:
        return [sentence.has_known_word for sentence in self._encoded(texts)]

    def forget(self) -> None:
        self._recent.clear()

    def _encoded(self, texts: Sequence[str]) -> list[Encoded]:
        return self._recent.values(texts, self._encode_new)

    def _encode_new(self, texts: list[str]) -> Iterator[Encoded]:
        for batch in batches(texts, len, PARSED_CHARACTERS):
            plain = [spelled_out(text).strip() or text for text in batch]
            parses = self.reader.parser.parse(plain, tagged=self.needs_tags)
            yield from self._encode([parses[text] for text in plain])

    def _differences(self, pairs: Sequence[tuple[Encoded, Encoded]]) -> Differences:
        vectors = self.reader.vectors(
            token for pair in pairs for sentence in pair for token in sentence.tokens
        )
        return differences_of([(first.tokens, second.tokens) for first, second in pairs], vectors)

"""What two pretrained transformers say of a pair, as they come: an encoder's cosine and an NLI model's verdict."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from dlstm.pretrained.hub import MAX_PIECES, CutWarning, label_columns, read_config
from dlstm.pretrained.runtime import Runtime, can_run
from dlstm.support import exact
from dlstm.support.arrays import Array
from dlstm.text.batches import indexed
from dlstm.text.pairs import CONTRADICTION, LABELS, NEUTRAL, Texts

log = logging.getLogger(__name__)


class QuantisedEncoder(Runtime):
    def __init__(self, name: str | Path) -> None:
        super().__init__(name)
        self._cut = CutWarning()

    def vectors(self, texts: Sequence[str]) -> Array:
        room = min(self.longest, MAX_PIECES) - 2
        whole = list(map(self.splitter.pieces, texts))
        self._cut.check(max(map(len, whole)) + 2, room + 2)
        pieces = [[self.start, *text[:room], self.end] for text in whole]
        sums = np.array(self.apply(pieces, lambda _, states: states[:, 0].sum(0)))
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True))


class QuantisedJudge(Runtime):
    def __init__(self, name: str | Path) -> None:
        super().__init__(name)
        self._cut = CutWarning()
        self._columns = label_columns(name, self.config.get("id2label", {}))
        parts = (
            ("pooler.dense", "classifier") if self.is_bert else ("classifier.dense", "classifier.out_proj")
        )
        self._head = [
            (self.weights(f"{part}.weight").astype(float), self.weights(f"{part}.bias")) for part in parts
        ]

    def log_probabilities(self, texts: Texts) -> Array:
        middle = [self.end] if self.is_bert else [self.end, self.end]
        longest = min(self.longest, MAX_PIECES)
        room = longest - 2 - len(middle)
        whole = [tuple(map(self.splitter.pieces, pair)) for pair in texts]
        pieces = []
        for first, second in whole:  # the longer text is cut first
            self._cut.check(len(first) + len(second) + 2 + len(middle), longest)
            first = first[: max(room - len(second), room // 2)]
            pieces.append([self.start, *first, *middle, *second[: room - len(first)], self.end])
        summaries = np.array(self.apply(pieces, lambda _, states: states[0, 0].astype(float)))
        (pooler, pooler_bias), (classes, class_bias) = self._head
        logits = np.tanh(summaries @ pooler.T + pooler_bias) @ classes.T + class_bias
        return np.log(exact.softmax(logits))[:, self._columns].astype(np.float32)


class Encoder(Protocol):
    def vectors(self, texts: Sequence[str]) -> Array:
        """The mean state, at length 1."""


class Judge(Protocol):
    def log_probabilities(self, texts: Texts) -> Array:
        """(pairs, LABELS)."""


def load_sentence_encoder(name: str | Path, device: str) -> Encoder:
    if _needs_torch(name, device):
        from dlstm.pretrained.frozen import SentenceEncoder

        return SentenceEncoder(name, device)
    return QuantisedEncoder(name)


def load_judge(name: str | Path, device: str) -> Judge:
    if _needs_torch(name, device):
        from dlstm.pretrained.frozen import NliModel

        return NliModel(name, device)
    return QuantisedJudge(name)


def _needs_torch(name: str | Path, device: str) -> bool:
    if device == "cpu" and not can_run(read_config(name)):
        log.info("%s is no plain BERT or RoBERTa, so it runs in torch, which is slower", name)
        return True
    return device != "cpu"


def cosines(encode: Callable[[list[str]], Array], texts: Texts) -> Array:
    """`encode` gives vectors of length 1."""
    sentences, pairs = indexed(texts)
    first, second = encode(sentences)[pairs.T]
    return np.asarray((first * second).sum(1))


def nli_labels(log_probabilities: Array, cosines: Array, contradiction_cosine: float) -> list[str]:
    """To an NLI model, sentences about different things contradict each other. To SICK they are neutral."""
    verdicts = np.array(LABELS)[log_probabilities.argmax(1)]
    is_unrelated = (verdicts == CONTRADICTION) & (cosines < contradiction_cosine)
    return list(map(str, np.where(is_unrelated, NEUTRAL, verdicts)))

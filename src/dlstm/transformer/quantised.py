"""The sentence encoder and the NLI model of `accurate` in ONNX Runtime."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dlstm.corpora.pairs import Texts
from dlstm.support import exact
from dlstm.support.arrays import Array
from dlstm.transformer.checks import MAX_PIECES, label_columns, warn_if_cut
from dlstm.transformer.runtime import Runtime


class QuantisedEncoder(Runtime):
    def vectors(self, texts: Sequence[str]) -> Array:
        room = min(self.longest, MAX_PIECES) - 2
        whole = list(map(self.splitter.pieces, texts))
        warn_if_cut(max(map(len, whole)) > room, room + 2)
        pieces = [[self.start, *text[:room], self.end] for text in whole]
        sums = np.array(self.apply(pieces, lambda _, states: states[:, 0].sum(0)))
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True))


class QuantisedJudge(Runtime):
    def __init__(self, name: str | Path) -> None:
        super().__init__(name)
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
        warn_if_cut(any(len(first) + len(second) > room for first, second in whole), longest)
        pieces = []
        for first, second in whole:  # the longer text is cut first
            first = first[: max(room - len(second), room // 2)]
            pieces.append([self.start, *first, *middle, *second[: room - len(first)], self.end])
        summaries = np.array(self.apply(pieces, lambda _, states: states[0, 0].astype(float)))
        (pooler, pooler_bias), (classes, class_bias) = self._head
        logits = np.tanh(summaries @ pooler.T + pooler_bias) @ classes.T + class_bias
        return np.log(exact.softmax(logits))[:, self._columns].astype(np.float32)

"""The Python interface: `dlstm.load()` and the model that it returns."""

import logging
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import overload

import numpy as np

from dlstm.inference.engine import Engine, Judgement, plain
from dlstm.report.explanation import Explanation
from dlstm.support.arrays import Array
from dlstm.support.errors import DlstmError
from dlstm.tabular.limits import check_explainable, check_length

__all__ = ["Explanation", "Model", "load"]

BLOCK = 2048  # sentences or pairs that are worked on at a time

log = logging.getLogger(__name__)


class Model:
    """Made by `load`. Sentences are English, not empty, and of 5,000 characters at most."""

    def __init__(self, folder: Path | None, device: str) -> None:
        self._engine = Engine(folder, device)
        self._manifest = self._engine.manifest

    def __repr__(self) -> str:
        return f"<dlstm model {self._manifest.name}, trained on {self._manifest.corpus}>"

    @property
    def score_range(self) -> tuple[float, float]:
        return self._manifest.score_range

    @property
    def test_scores(self) -> dict[str, float]:
        """What the model scored on its test set when it was exported."""
        return dict(self._manifest.test_scores)

    @property
    def has_entailment(self) -> bool:
        return self._engine.has_entailment

    @overload
    def similarity(self, first: str, second: str) -> float: ...  # type: ignore[overload-overlap]
    @overload
    def similarity(self, first: Iterable[str], second: Iterable[str]) -> Array: ...
    def similarity(self, first: Iterable[str], second: Iterable[str]) -> float | Array:
        """Relatedness within `score_range`: of two sentences, or row by row of two equally long sequences."""
        scores = [judged.relatedness for judged in self._judge(first, second, with_entailment=False)]
        return scores[0] if isinstance(first, str) else np.array(scores)

    @overload
    def entailment(self, first: str, second: str) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def entailment(self, first: Iterable[str], second: Iterable[str]) -> list[str]: ...
    def entailment(self, first: Iterable[str], second: Iterable[str]) -> str | list[str]:
        """Whether the second follows from the first: a label of the training data, such as ENTAILMENT."""
        if not self.has_entailment:
            raise DlstmError("This model was trained without entailment labels, so it predicts none.")
        labels = [str(judged.entailment) for judged in self._judge(first, second, with_entailment=True)]
        return labels[0] if isinstance(first, str) else labels

    def encode(self, sentences: Iterable[str]) -> Array:
        """Float32 vectors, (sentences, dimension); for a single string, (dimension,)."""
        texts = _checked(sentences, "sentences")
        vectors = np.empty((len(texts), self._engine.dimension), np.float32)
        for start in range(0, len(texts), BLOCK):
            for index, encoded in enumerate(self._engine.encode(texts[start : start + BLOCK]), start):
                vectors[index] = encoded.vector
                _report_unknown([] if encoded.has_known_word else [texts[index]])
        return np.asarray(vectors[0]) if isinstance(sentences, str) else vectors

    def explain(self, first: str, second: str, chunked: bool = False) -> Explanation:
        """Aligned chunks with relation and score. With `chunked`, give the chunks: `[ A cat ] [ sits ]`."""
        if not isinstance(first, str) or not isinstance(second, str):
            raise DlstmError("explain takes two strings. Call it once for each pair.")
        for name, text in (("first", first), ("second", second)):
            _checked(plain(text, chunked), name)
            check_explainable(text, name)
        ((analysis, unknown),) = self._engine.analyse([(first, second)], chunked)
        _report_unknown(unknown)
        return Explanation(**vars(analysis))

    def _judge(
        self, first: Iterable[str], second: Iterable[str], with_entailment: bool
    ) -> Iterator[Judgement]:
        firsts, seconds = _checked(first, "first"), _checked(second, "second")
        if isinstance(first, str) != isinstance(second, str) or len(firsts) != len(seconds):
            raise DlstmError(
                f"Give two strings, or two equally long sequences; got {len(firsts)} and {len(seconds)} sentences."
            )
        for start in range(0, len(firsts), BLOCK):
            block = slice(start, start + BLOCK)
            for judged in self._engine.judge(
                list(zip(firsts[block], seconds[block], strict=True)), with_entailment
            ):
                _report_unknown(judged.unknown)
                yield judged


def load(path: str | os.PathLike[str] | None = None, device: str = "cpu") -> Model:
    """The shipped model, or the one in a model folder. `device` is `cpu`, `cuda`, `cuda:1` and so on, or `auto`."""
    return Model(None if path is None else Path(path), device)


def _checked(sentences: Iterable[str], name: str) -> list[str]:
    if not isinstance(sentences, Iterable):
        raise DlstmError(f"{name} must be a string or a sequence of strings; got {sentences!r}.")
    texts = [sentences] if isinstance(sentences, str) else list(sentences)
    for index, text in enumerate(texts):
        where = name if isinstance(sentences, str) else f"{name}[{index}]"
        if not isinstance(text, str) or not text.strip():
            raise DlstmError(f"{where} is {text!r}. Every sentence must be text, and not empty.")
        check_length(text, where)
    return list(map(str, texts))


def _report_unknown(texts: Iterable[str]) -> None:
    for text in texts:
        log.warning("No word of %.60r has a vector, so its score means little", text)

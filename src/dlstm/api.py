"""The Python interface: `dlstm.load()` and the model that it returns."""

import functools
import itertools
import logging
import os
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, overload

import numpy as np

from dlstm.common.device import choose_device
from dlstm.common.errors import DlstmError
from dlstm.common.tensors import Array
from dlstm.corpora.chunked import split_brackets
from dlstm.corpora.limits import check_explainable, check_length
from dlstm.inference.folder import SHIPPED, read_manifest
from dlstm.inference.reader import Reader
from dlstm.inference.scorer import DlstmScorer, Encoded, Scorer
from dlstm.report.explanation import Explanation

if TYPE_CHECKING:
    from dlstm.inference.explainer import Explainer

__all__ = ["Explanation", "Model", "load"]

ALIGNER = "aligner"
BLOCK = 2048  # sentences or pairs that are worked on at a time
REMEMBERED_NUMBERS = 20_000_000  # in the vectors of recent sentences: 400,000 sentences for the shipped model

log = logging.getLogger(__name__)


class Judgement(NamedTuple):
    relatedness: float
    entailment: str | None
    unknown: list[str]  # the sentences that have no known word


class Model:
    """Made by `load`. Sentences are English, not empty, and of 5,000 characters at most."""

    def __init__(self, folder: Path, device: str) -> None:
        self._folder, self._manifest = folder, read_manifest(folder)
        self._reader = Reader(self._manifest.text, folder)
        self._scorer: Scorer
        if self._manifest.kind == "transformer":
            from dlstm.transformer.scorer import TransformerScorer

            self._scorer = TransformerScorer(folder, self._reader, choose_device(device))
        else:
            self._scorer = DlstmScorer(folder, self._reader, choose_device(device))
        self._recent: OrderedDict[str, Encoded] = OrderedDict()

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
        return self._scorer.has_entailment

    @overload
    def similarity(self, first: str, second: str) -> float: ...  # type: ignore[overload-overlap]
    @overload
    def similarity(self, first: Iterable[str], second: Iterable[str]) -> Array: ...
    def similarity(self, first: Iterable[str], second: Iterable[str]) -> float | Array:
        """Relatedness within `score_range`: of two sentences, or row by row of two equally long sequences."""
        scores = [judged.relatedness for judged in self._judge_aloud(first, second, with_entailment=False)]
        return scores[0] if isinstance(first, str) else np.array(scores)

    @overload
    def entailment(self, first: str, second: str) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def entailment(self, first: Iterable[str], second: Iterable[str]) -> list[str]: ...
    def entailment(self, first: Iterable[str], second: Iterable[str]) -> str | list[str]:
        """Whether the second follows from the first: a label of the training data, such as ENTAILMENT."""
        if not self.has_entailment:
            raise DlstmError("This model was trained without entailment labels, so it predicts none.")
        labels = [str(judged.entailment) for judged in self._judge_aloud(first, second, with_entailment=True)]
        return labels[0] if isinstance(first, str) else labels

    def encode(self, sentences: Iterable[str]) -> Array:
        """Float32 vectors, (sentences, dimension); for a single string, (dimension,)."""
        texts = _checked(sentences, "sentences")
        vectors = np.empty((len(texts), self._scorer.dimension), np.float32)
        for start in range(0, len(texts), BLOCK):
            for index, encoded in enumerate(self._encode(texts[start : start + BLOCK]), start):
                vectors[index] = encoded.vector
                _report_unknown([] if encoded.has_known_word else [texts[index]])
        return np.asarray(vectors[0]) if isinstance(sentences, str) else vectors

    def explain(self, first: str, second: str, chunked: bool = False) -> Explanation:
        """Aligned chunks with relation and score. With `chunked`, give the chunks: `[ A cat ] [ sits ]`."""
        if not isinstance(first, str) or not isinstance(second, str):
            raise DlstmError("explain takes two strings. Call it once for each pair.")
        for name, text in (("first", first), ("second", second)):
            _checked(_plain(text, chunked), name)
            check_explainable(text, name)
        ((explanation, unknown),) = self._explain([(first, second)], chunked)
        _report_unknown(unknown)
        return explanation

    def _judge_aloud(
        self, first: Iterable[str], second: Iterable[str], with_entailment: bool
    ) -> Iterator[Judgement]:
        firsts, seconds = _checked(first, "first"), _checked(second, "second")
        if isinstance(first, str) != isinstance(second, str) or len(firsts) != len(seconds):
            raise DlstmError(
                f"Give two strings, or two equally long sequences; got {len(firsts)} and {len(seconds)} sentences."
            )
        for start in range(0, len(firsts), BLOCK):
            block = slice(start, start + BLOCK)
            for judged in self._judge(list(zip(firsts[block], seconds[block], strict=True)), with_entailment):
                _report_unknown(judged.unknown)
                yield judged

    def _judge(self, texts: Sequence[tuple[str, str]], with_entailment: bool) -> list[Judgement]:
        if not texts:
            return []
        encoded = self._encode([text for pair in texts for text in pair])
        pairs = list(zip(encoded[::2], encoded[1::2], strict=True))
        raw, found = self._scorer.judge(pairs, with_entailment)
        low, high = self.score_range
        scores, labels = (
            low + (high - low) * np.interp(raw, *self._manifest.calibration),
            found or itertools.repeat(None, len(pairs)),
        )
        return [
            Judgement(
                score,
                label,
                [text for text, sentence in zip(own, pair, strict=True) if not sentence.has_known_word],
            )
            for score, label, own, pair in zip(scores.tolist(), labels, texts, pairs, strict=True)
        ]

    def _encode(self, texts: Sequence[str]) -> list[Encoded]:
        """A sentence that was seen recently is not parsed again."""
        recent = self._recent
        if parses := self._reader.parser.parse((text for text in texts if text not in recent), tagged=False):
            recent.update(zip(parses, self._scorer.encode(list(parses.values())), strict=True))
        for text in texts:
            recent.move_to_end(text)
        encoded = [recent[text] for text in texts]
        while len(recent) > REMEMBERED_NUMBERS // max(self._scorer.dimension, 50):
            recent.popitem(last=False)
        return encoded

    def _explain(
        self, texts: Sequence[tuple[str, str]], chunked: bool
    ) -> Iterator[tuple[Explanation, list[str]]]:
        """Each pair's explanation, and its sentences without a known word. A sentence may be empty."""
        plain = [(_plain(first, chunked), _plain(second, chunked)) for first, second in texts]
        parses = self._reader.parser.parse((text for pair in plain for text in pair), tagged=False)
        judgements = iter(self._judge([pair for pair in plain if all(pair)], with_entailment=True))
        for own, aligned in zip(plain, self._explainer.align(texts, chunked), strict=True):
            relatedness, entailment, unknown = next(judgements) if all(own) else (None, None, [])
            first, second = (list(zip(parses[text].tokens, parses[text].roles, strict=True)) for text in own)
            yield (
                Explanation(own, relatedness, entailment, self.score_range, aligned, (first, second)),
                unknown,
            )

    @functools.cached_property
    def _explainer(self) -> "Explainer":
        from dlstm.inference.explainer import Explainer

        return Explainer(self._folder / ALIGNER)


def load(path: str | os.PathLike[str] | None = None, device: str = "cpu") -> Model:
    """The shipped model, or the one in a model folder. `device` is `cpu`, `cuda`, `cuda:1` and so on, or `auto`."""
    return Model(SHIPPED if path is None else Path(path).expanduser(), device)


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


def _plain(text: str, chunked: bool) -> str:
    return " ".join(split_brackets(text)[0]) if chunked else text.strip()


def _report_unknown(texts: Iterable[str]) -> None:
    for text in texts:
        log.warning("No word of %.60r has a vector, so its score means little", text)

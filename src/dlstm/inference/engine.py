"""A loaded model folder: what both the command line and `dlstm.Model` call. Callers check the sentences."""

import functools
import itertools
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dlstm.corpora.chunked import ChunkedPair, split_brackets
from dlstm.inference.folder import ALIGNER, SHIPPED, read_manifest
from dlstm.inference.reader import Reader
from dlstm.inference.scorer import DlstmScorer, Encoded, Scorer
from dlstm.support.device import choose_device

if TYPE_CHECKING:
    from dlstm.inference.explainer import Explainer

REMEMBERED_NUMBERS = 20_000_000  # in the vectors of recent sentences: 400,000 sentences for the shipped model

RoledWords = list[tuple[str, str | None]]


class Judgement(NamedTuple):
    relatedness: float
    entailment: str | None
    unknown: list[str]  # the sentences that have no known word


@dataclass(frozen=True)
class Analysis:
    """All that is known of one pair. With an empty sentence it has no relatedness."""

    sentences: tuple[str, str]
    relatedness: float | None
    entailment: str | None
    score_range: tuple[float, float]
    pair: ChunkedPair
    words: tuple[RoledWords, RoledWords]


class Engine:
    def __init__(self, folder: Path | None = None, device: str = "cpu") -> None:
        self._folder = folder = SHIPPED if folder is None else folder.expanduser()
        self.manifest = read_manifest(folder)
        self.reader = Reader(self.manifest.text, folder)
        self._scorer: Scorer
        if self.manifest.kind == "transformer":
            from dlstm.inference.transformer_scorer import TransformerScorer

            self._scorer = TransformerScorer(folder, self.reader, choose_device(device))
        else:
            self._scorer = DlstmScorer(folder, self.reader, choose_device(device))
        self.dimension, self.has_entailment = self._scorer.dimension, self._scorer.has_entailment
        self._recent: OrderedDict[str, Encoded] = OrderedDict()

    def judge(self, texts: Sequence[tuple[str, str]], with_entailment: bool = True) -> list[Judgement]:
        if not texts:
            return []
        encoded = self.encode([text for pair in texts for text in pair])
        pairs = list(zip(encoded[::2], encoded[1::2], strict=True))
        raw, labels = self._scorer.judge(pairs, with_entailment)
        low, high = self.manifest.score_range
        scores = low + (high - low) * np.interp(raw, *self.manifest.calibration)
        unknown = (
            [text for text, sentence in zip(own, pair, strict=True) if not sentence.has_known_word]
            for own, pair in zip(texts, pairs, strict=True)
        )
        return list(map(Judgement, scores.tolist(), labels or itertools.repeat(None), unknown))

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        """A sentence that was seen recently is not parsed again."""
        recent = self._recent
        if parses := self.reader.parser.parse((text for text in texts if text not in recent), tagged=False):
            recent.update(zip(parses, self._scorer.encode(list(parses.values())), strict=True))
        for text in texts:
            recent.move_to_end(text)
        encoded = [recent[text] for text in texts]
        while len(recent) > REMEMBERED_NUMBERS // max(self.dimension, 50):
            recent.popitem(last=False)
        return encoded

    def analyse(
        self, texts: Sequence[tuple[str, str]], chunked: bool = False
    ) -> Iterator[tuple[Analysis, list[str]]]:
        """Each pair's analysis, and its sentences without a known word. A sentence may be empty."""
        bare = [(plain(first, chunked), plain(second, chunked)) for first, second in texts]
        parses = self.reader.parser.parse((text for pair in bare for text in pair), tagged=False)
        judgements = iter(self.judge([pair for pair in bare if all(pair)]))
        for own, aligned in zip(bare, self._explainer.align(texts, chunked), strict=True):
            relatedness, entailment, unknown = next(judgements) if all(own) else (None, None, [])
            first, second = (list(zip(parses[text].tokens, parses[text].roles, strict=True)) for text in own)
            yield (
                Analysis(own, relatedness, entailment, self.manifest.score_range, aligned, (first, second)),
                unknown,
            )

    def forget(self) -> None:
        """Empty the memory of recent sentences."""
        self._recent.clear()

    @functools.cached_property
    def _explainer(self) -> "Explainer":
        from dlstm.inference.explainer import Explainer

        return Explainer(self._folder / ALIGNER)


def plain(text: str, chunked: bool) -> str:
    return " ".join(split_brackets(text)[0]) if chunked else text.strip()

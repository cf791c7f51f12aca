"""Gather all that `explain` shows of a pair: its score, its words' points and roles, and its aligned chunks."""

import importlib.util
from collections.abc import Iterator
from dataclasses import dataclass, field

from dlstm.corpora.chunked import ChunkedPair, split_brackets
from dlstm.corpora.pairs import Texts
from dlstm.models.engine import Engine, characters
from dlstm.models.points import Points, points_of
from dlstm.models.scorer import Charging, batches
from dlstm.support.errors import needing_packages

EXPLAINED_CHARACTERS = 8000  # at a time: some 1,600 tokens
ALIGNER_PACKAGES = ("torch", "spacy", "en_core_web_lg")

RoledWords = list[tuple[str, str | None]]
Aligned = tuple[ChunkedPair, tuple[RoledWords, RoledWords]]


@dataclass(frozen=True)
class Analysis:
    """With an empty sentence, a pair has no relatedness."""

    sentences: tuple[str, str]
    relatedness: float | None
    entailment: str | None
    score_range: tuple[float, float]
    pair: ChunkedPair
    words: tuple[RoledWords, RoledWords]
    points: Points | None = None
    why_no_chunks: str | None = field(default=None, repr=False)


def analyse(engine: Engine, texts: Texts, chunked: bool = False) -> Iterator[tuple[Analysis, list[str]]]:
    """Each pair's analysis, and its unreadable sentences. A sentence may be empty."""
    (low, high), scorer, obstacle = engine.manifest.score_range, engine.scorer, why_no_chunks(engine)
    for batch in batches(texts, characters, EXPLAINED_CHARACTERS):
        bare = [(plain(first, chunked), plain(second, chunked)) for first, second in batch]
        aligned = list(map(_unaligned, bare)) if obstacle else _aligned(engine, batch, bare, chunked)
        judgements = iter(engine.judge([pair for pair in bare if all(pair)]))
        for own, (pair, words) in zip(bare, aligned, strict=True):
            score, label, unreadable = next(judgements) if all(own) else (None, None, [])
            points = None
            if all(own) and isinstance(scorer, Charging):
                points = points_of(own, scorer.charges(own), high - low)
            yield Analysis(own, score, label, (low, high), pair, words, points, obstacle), unreadable


def why_no_chunks(engine: Engine) -> str | None:
    """A model that has points to show does without the aligner where it must. Any other model needs it."""
    if not isinstance(engine.scorer, Charging):
        return None
    if engine.scorer.language is None:
        return "No chunks are aligned, since the aligner knows only English."
    if not all(map(importlib.util.find_spec, ALIGNER_PACKAGES)):
        return "To see aligned chunks too, install the full dlstm, in a clone, with: pip install . && dlstm download"
    return None


def plain(text: str, chunked: bool) -> str:
    return " ".join(split_brackets(text)[0]) if chunked else text.strip()


def _aligned(engine: Engine, texts: Texts, bare: Texts, chunked: bool) -> list[Aligned]:
    with needing_packages("Explaining with any model but `wordwise` and `multilingual`"):
        parser = (engine.scorer.reader or engine.explainer.reader).parser
    parses = parser.parse((text for pair in bare for text in pair), tagged=False)
    roled = {text: list(zip(parse.tokens, parse.roles, strict=True)) for text, parse in parses.items()}
    return [
        (pair, (roled[first], roled[second]))
        for pair, (first, second) in zip(engine.explainer.align(texts, chunked), bare, strict=True)
    ]


def _unaligned(texts: tuple[str, str]) -> Aligned:
    first, second = map(str.split, texts)
    words: tuple[RoledWords, RoledWords] = [(word, None) for word in first], [(word, None) for word in second]
    return ChunkedPair("1", (first, second), ([], []), []), words

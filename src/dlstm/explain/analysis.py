"""Gather all that `explain` shows of a pair: its score, its words' points and roles, and its aligned chunks."""

import functools
import importlib.util
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from dlstm.explain.explanation import Explanation, RoledWords, points_of
from dlstm.models.engine import Engine, characters
from dlstm.models.folder import ALIGNER, SHIPPED, SICK, Manifest, read_manifest, unchanged
from dlstm.models.scorer import batches
from dlstm.support.errors import needing_packages
from dlstm.text.chunked import ChunkedPair, split_brackets
from dlstm.text.pairs import Texts

if TYPE_CHECKING:
    from dlstm.explain.aligner import Explainer

EXPLAINED_CHARACTERS = 8000  # at a time: some 1,600 tokens
ALIGNER_PACKAGES = ("torch", "spacy", "en_core_web_lg")
INSTALL_ALIGNER = (
    "To see aligned chunks too, install the full dlstm, in a clone, with: pip install . && dlstm download"
)

Aligned = tuple[ChunkedPair, tuple[RoledWords, RoledWords]]


class Analyser:
    def __init__(self, engine: Engine, keeps_copy: bool = False) -> None:
        """A copy of the shipped aligner gives way to the package's, which also knows opposites, unless `keeps_copy`."""
        self.engine, manifest = engine, engine.manifest
        if _aligner_files(manifest) and (keeps_copy or not _has_copied_aligner(manifest)):
            with unchanged(engine.folder, manifest):  # now, since the folder may change
                self.explainer = self._load(engine.folder / ALIGNER)

    @functools.cached_property
    def explainer(self) -> "Explainer":
        """For a model that has no aligner of its own."""
        return self._load(None)

    def analyse(self, texts: Texts, chunked: bool = False) -> Iterator[tuple[Explanation, list[str]]]:
        """Each pair's explanation, and its unreadable sentences. A sentence may be empty."""
        engine, obstacle = self.engine, self._why_no_chunks()
        low, high = engine.manifest.score_range
        for batch in batches(texts, characters, EXPLAINED_CHARACTERS):
            bare = [(plain(first, chunked), plain(second, chunked)) for first, second in batch]
            aligned = list(map(_unaligned, bare)) if obstacle else self._aligned(batch, bare, chunked)
            judgements = iter(engine.judge([pair for pair in bare if all(pair)]))
            for own, (pair, words) in zip(bare, aligned, strict=True):
                score, label, unreadable = next(judgements) if all(own) else (None, None, [])
                points = None
                if all(own) and engine.scorer.has_points:
                    points = points_of(own, engine.scorer.charges(own), high - low)
                yield Explanation(own, score, label, (low, high), pair, words, points, obstacle), unreadable

    def _why_no_chunks(self) -> str | None:
        """A model that has points to show does without the aligner where it must. Any other model needs it."""
        if not self.engine.scorer.has_points:
            return None
        if self.engine.scorer.language is None:
            return "No chunks are aligned, since the aligner knows only English."
        if not all(map(importlib.util.find_spec, ALIGNER_PACKAGES)):
            return INSTALL_ALIGNER
        return None

    def _aligned(self, texts: Texts, bare: Texts, chunked: bool) -> list[Aligned]:
        with needing_packages("Explaining with any model but `wordwise`, `accurate` and `multilingual`"):
            parser = (self.engine.scorer.reader or self.explainer.reader).parser
        parses = parser.parse((text for pair in bare for text in pair), tagged=False)
        roled = {text: list(zip(parse.tokens, parse.roles, strict=True)) for text, parse in parses.items()}
        return [
            (pair, (roled[first], roled[second]))
            for pair, (first, second) in zip(self.explainer.align(texts, chunked), bare, strict=True)
        ]

    def _load(self, folder: Path | None) -> "Explainer":
        from dlstm.explain.aligner import Explainer

        return Explainer(folder, self.engine.device, self.engine.trust, self.engine.scorer.has_encoder)


def plain(text: str, chunked: bool) -> str:
    return " ".join(split_brackets(text)[0]) if chunked else text.strip()


def _aligner_files(manifest: Manifest) -> dict[str, str]:
    return {name: checksum for name, checksum in manifest.files.items() if name.startswith(f"{ALIGNER}/")}


def _has_copied_aligner(manifest: Manifest) -> bool:
    """Scored pairs cannot teach an aligner, so earlier releases gave a user's model the one that they shipped."""
    return manifest.corpus == "own" or _aligner_files(manifest) == _aligner_files(
        read_manifest(SHIPPED / SICK)
    )


def _unaligned(texts: tuple[str, str]) -> Aligned:
    first, second = map(str.split, texts)
    words: tuple[RoledWords, RoledWords] = [(word, None) for word in first], [(word, None) for word in second]
    return ChunkedPair("1", (first, second), ([], []), []), words

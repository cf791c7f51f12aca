"""A loaded model folder: what both the command line and `dlstm.Model` call. Callers check the sentences."""

import functools
import hashlib
import itertools
import logging
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from dlstm.corpora.pairs import Texts, stretched
from dlstm.models.folder import (
    ALIGNER,
    GENERAL,
    SHIPPED,
    AnyManifest,
    ForeignManifest,
    GeneralManifest,
    Manifest,
    foreign_name,
    locate,
    unchanged,
)
from dlstm.models.scorer import Scorer, batches
from dlstm.models.seen import pair_hashes, read_seen
from dlstm.models.trust import Trust
from dlstm.support.arrays import Array
from dlstm.support.device import choose_device
from dlstm.support.errors import DlstmError, needing_packages
from dlstm.support.messages import tracked

if TYPE_CHECKING:
    from dlstm.models.explainer import Explainer

ALIKE = 0.75  # of a range of scores: from here on, two sentences are duplicates. On SICK's scale it is 4
BLOCK = 2048
SCORED_CHARACTERS = 400_000  # at a time: some 80,000 tokens

Text = TypeVar("Text", str, tuple[str, str])

log = logging.getLogger(__name__)


class Judgement(NamedTuple):
    relatedness: float
    entailment: str | None
    unreadable: list[str]  # the sentences that the model cannot read


class Engine:
    def __init__(
        self, model: str | os.PathLike[str] | None = None, device: str = "cpu", *, trusted: bool = False
    ) -> None:
        """`trusted` is for a workflow's own folders, which name only what its params.yaml did."""
        foreign = foreign_name(model)
        self.folder = SHIPPED / GENERAL if foreign else locate(model)
        self.source = foreign or (self.folder.name if self.folder.parent == SHIPPED else str(self.folder))
        self._trust, self._device = Trust(self.folder, trusted), choose_device(device)
        self.manifest: AnyManifest | ForeignManifest
        self.scorer: Scorer
        if foreign:
            from dlstm.models.foreign_scorer import load_foreign

            self.scorer = scorer = load_foreign(foreign, self._device)
            self.manifest, self._seen = ForeignManifest(name=foreign, score_range=scorer.score_range), None
        else:
            self.manifest = self._trust.manifest(self.folder)
            with needing_packages(f"The model {self.source}"), unchanged(self.folder, self.manifest):
                self.scorer = _scorer(self.folder, self.manifest, self._device, self._trust)
                self._seen = read_seen(self.folder)
                if (self.folder / ALIGNER).is_dir() and isinstance(self.manifest, Manifest):
                    self.explainer = self._load_explainer(
                        self.folder / ALIGNER
                    )  # now, since the folder may change
        self.dimension, self.has_entailment = self.scorer.dimension, self.scorer.has_entailment
        self.block = min(BLOCK, self.scorer.cheap_pairs)  # pairs for one step of a progress bar

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.manifest.model_dump_json().encode()).hexdigest()

    @property
    def default_threshold(self) -> float:
        """For duplicates."""
        if isinstance(self.manifest, ForeignManifest):
            return 0.9
        low, high = self.manifest.score_range
        return low + ALIKE * (high - low) if self.manifest.threshold is None else self.manifest.threshold

    def checked_threshold(self, threshold: float | None) -> float:
        low, high = self.manifest.score_range
        if threshold is not None and not low < threshold <= high:
            raise DlstmError(
                f"The threshold is {threshold:g}, and this model scores from {low:g} to {high:g}. "
                f"Give one between them, such as {self.default_threshold:g}."
            )
        return self.default_threshold if threshold is None else threshold

    def share(self, scores: Array | float) -> Array:
        """Of the score's range."""
        low, high = self.manifest.score_range
        return np.asarray((scores - low) / (high - low))

    def has_seen(self, texts: Texts) -> Array | None:
        """For each pair, whether the model learned from it. None where that is not known."""
        return None if self._seen is None else np.isin(pair_hashes(texts), self._seen)

    def judge(self, texts: Texts, with_entailment: bool = True) -> list[Judgement]:
        judgements: list[Judgement] = []
        for batch in _batches(texts, self.block, len(texts), "Scoring"):
            raw, labels = self.scorer.judge(batch, with_entailment)
            unknown = set(self.unreadable([text for pair in batch for text in pair]))
            unreadable = ([text for text in pair if text in unknown] for pair in batch)
            judgements += map(
                Judgement, self._scaled(raw).tolist(), labels or itertools.repeat(None), unreadable
            )
        return judgements

    def scores(self, texts: Iterable[tuple[str, str]], count: int) -> Array:
        parts = (
            self.scorer.judge(batch, False)[0] for batch in _batches(texts, self.block, count, "Scoring")
        )
        return self._scaled(np.concatenate([[], *parts]))

    def encode(self, texts: Sequence[str]) -> Array:
        """(sentences, dimension) float32."""
        parts = map(self.scorer.encode, _batches(texts, BLOCK, len(texts), "Encoding"))
        return np.concatenate([np.empty((0, self.dimension)), *parts], dtype=np.float32)

    def positions(self, texts: Sequence[str]) -> Array:
        """Of length 1, as float16: sentences that would score high have a high cosine."""
        parts = map(self.scorer.positions, _batches(texts, BLOCK, len(texts), "Encoding"))
        units = [
            (own / np.linalg.norm(own, axis=1, keepdims=True).clip(1e-9)).astype(np.float16) for own in parts
        ]
        return np.concatenate(units)

    def unreadable(self, texts: Sequence[str]) -> list[str]:
        return [
            text
            for batch in batches(dict.fromkeys(texts), characters, SCORED_CHARACTERS)
            for text, is_read in zip(batch, self.scorer.can_read(batch), strict=True)
            if not is_read
        ]

    def unreadable_to_report(self, texts: Sequence[str]) -> list[str]:
        """Text in other languages gets one warning, so the search for it ends with the first batch that has any."""
        if isinstance(self.manifest, Manifest):
            return self.unreadable(texts)
        return next(filter(None, map(self.unreadable, batches(texts, characters, SCORED_CHARACTERS))), [])

    def warner(self) -> Callable[[str, Iterable[str]], None]:
        """For one job: a function that is told where each unreadable sentence stands, if anywhere."""
        has_warned = False

        def warn(where: str, sentences: Iterable[str]) -> None:
            nonlocal has_warned
            for sentence in sentences:
                if isinstance(self.manifest, Manifest):
                    opening = f"{where}: no" if where else "No"
                    log.warning("%s word of %.60r has a vector, so its score means little", opening, sentence)
                elif not has_warned:
                    log.warning(
                        "%s%.60r does not look like English. The model knows only English, so its scores for "
                        "such text mean little. The model `multilingual` reads some 50 languages",
                        where and f"{where}: ",
                        sentence,
                    )
                has_warned = True

        return warn

    def _scaled(self, raw: Array) -> Array:
        return stretched(raw, self.manifest.score_range)

    @functools.cached_property
    def explainer(self) -> "Explainer":
        """For a model that has no aligner of its own."""
        return self._load_explainer(None)

    def _load_explainer(self, folder: Path | None) -> "Explainer":
        from dlstm.models.explainer import Explainer

        has_encoder = isinstance(self.manifest, GeneralManifest) and self.manifest.kind != GENERAL
        return Explainer(folder, self._device, self._trust, has_encoder)


def characters(text: str | tuple[str, str]) -> int:
    length = len(text) if isinstance(text, str) else len(text[0]) + len(text[1])
    return length + 40  # for what any text takes, however short


def _batches(texts: Iterable[Text], block: int, count: int, description: str) -> Iterator[list[Text]]:
    """Of `block` texts at most, and of fewer if they are long."""
    least = SCORED_CHARACTERS // block
    return tracked(
        batches(texts, lambda text: max(characters(text), least), SCORED_CHARACTERS), count, description
    )


def _scorer(folder: Path, manifest: AnyManifest, device: str, trust: Trust) -> Scorer:
    """Each kind imports only what it needs: `general` neither torch nor spaCy."""
    if isinstance(manifest, Manifest):
        from dlstm.models.siamese_scorer import SiameseScorer
        from dlstm.models.transformer_scorer import TransformerScorer

        return (TransformerScorer if manifest.kind == "transformer" else SiameseScorer)(
            folder, manifest, device, trust
        )
    if manifest.kind == "wordwise":
        from dlstm.models.wordwise_scorer import WordwiseScorer

        return WordwiseScorer(folder, trust)
    if manifest.kind == "accurate":
        from dlstm.models.accurate_scorer import AccurateScorer

        return AccurateScorer(folder, device, trust)
    from dlstm.models.general_scorer import GeneralScorer

    return GeneralScorer(folder)

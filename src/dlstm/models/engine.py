"""A loaded model folder: what both the command line and `dlstm.Model` call. Callers check the sentences."""

import hashlib
import itertools
import logging
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from dlstm.models.folder import (
    GENERAL,
    MANIFEST,
    SHIPPED,
    Manifest,
    damaged,
    foreign_name,
    locate,
    pair_hashes,
    read_seen,
    unchanged,
)
from dlstm.models.scorer import Scorer, batches
from dlstm.models.trust import Trust
from dlstm.pretrained.damage import not_finite
from dlstm.support.arrays import Array
from dlstm.support.device import choose_device
from dlstm.support.errors import DlstmError, needing_packages
from dlstm.support.messages import tracked
from dlstm.text.pairs import Texts, stretched

ALIKE = 0.75  # of a range of scores: from here on, two sentences are duplicates. On SICK's scale it is 4
USUAL_COSINE = 0.9  # to suggest as a threshold for a model whose scale is not known
BLOCK = 2048
SAMPLED_ROWS, FOREIGN_SHARE = 500, 0.25  # with less, a list is English with some names and codes
SCORED_CHARACTERS = 400_000  # at a time: some 80,000 tokens

Text = TypeVar("Text", str, tuple[str, str])

log = logging.getLogger(__name__)


class Judgement(NamedTuple):
    relatedness: float
    entailment: str | None
    unreadable: list[str]  # the sentences that call for a warning


class Engine:
    def __init__(
        self, model: str | os.PathLike[str] | None = None, device: str = "cpu", *, trusted: bool = False
    ) -> None:
        """`trusted` is for a workflow's own folders, which name only what its params.yaml did."""
        foreign = foreign_name(model)
        self.folder = SHIPPED / GENERAL if foreign else locate(model)
        self.source = foreign or (self.folder.name if self.folder.parent == SHIPPED else str(self.folder))
        self.trust, self.device = Trust(self.folder, trusted), choose_device(device)
        self.scorer: Scorer
        if foreign:
            from dlstm.models.foreign import load_foreign

            self.scorer = scorer = load_foreign(foreign, self.device)
            self._seen = None
            self.manifest = Manifest(
                kind="foreign", name=foreign, corpus="data of its own", score_range=scorer.score_range
            )
        else:
            self.manifest = self.trust.manifest(self.folder)
            if (load := SCORERS.get(self.manifest.kind)) is None:
                raise damaged(self.folder, f"{MANIFEST} names the unknown kind {self.manifest.kind!r}")
            with needing_packages(f"The model {self.source}"), unchanged(self.folder, self.manifest):
                self.scorer = load(self.folder, self.manifest, self.device, self.trust)
                self._seen = read_seen(self.folder)
        self.dimension, self.has_entailment = self.scorer.dimension, self.scorer.has_entailment
        self.block = min(BLOCK, self.scorer.cheap_pairs)  # pairs for one step of a progress bar

    @property
    def fingerprint(self) -> str:
        """Stored pickles hold it, so it must stay the same for the same folder."""
        return hashlib.sha256(
            self.manifest.model_dump_json(exclude=self.manifest.unused).encode()
        ).hexdigest()

    @property
    def default_threshold(self) -> float | None:
        """For duplicates."""
        if not self.scorer.has_known_scale:
            return None
        low, high = self.manifest.score_range
        return low + ALIKE * (high - low) if self.manifest.threshold is None else self.manifest.threshold

    def checked_threshold(self, threshold: float | None) -> float | None:
        low, high = self.manifest.score_range
        if threshold is not None and not low < threshold <= high:
            suggested = USUAL_COSINE if self.default_threshold is None else self.default_threshold
            raise DlstmError(
                f"The threshold is {threshold:g}, and this model scores from {low:g} to {high:g}. "
                f"Give one between them, such as {suggested:g}."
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
            unknown = set(self.unreadable_to_report([text for pair in batch for text in pair]))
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

    def hit_scores(self, texts: Texts) -> Array:
        """Of pairs of a query and a row of a list."""
        parts = map(self.scorer.judge_hits, _batches(texts, self.block, len(texts), "Scoring"))
        return self._scaled(np.concatenate([[], *parts]))

    def labels(self, texts: Texts) -> list[str]:
        parts = _batches(texts, self.block, len(texts), "Scoring")
        return [label for batch in parts for label in self.scorer.judge(batch, True)[1] or ()]

    def encode(self, texts: Sequence[str]) -> Array:
        """(sentences, dimension) float32."""
        parts = map(self.scorer.encode, _batches(texts, BLOCK, len(texts), "Encoding"))
        return self._finite(np.concatenate([np.empty((0, self.dimension)), *parts], dtype=np.float32))

    def positions(self, texts: Sequence[str], as_queries: bool = False) -> Array:
        """Of length 1, as float16: sentences that would score high have a high cosine."""
        place = self.scorer.query_positions if as_queries else self.scorer.positions
        parts = map(self._finite, map(place, _batches(texts, BLOCK, len(texts), "Encoding")))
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
        """Each sentence without a word vector; or, if a good share of a list is not English, some of those."""
        if self.scorer.reader:
            return self.unreadable(texts)
        distinct = list(dict.fromkeys(texts))
        sample = distinct[:: len(distinct) // SAMPLED_ROWS + 1]
        foreign = self.unreadable(sample)
        is_one_odd_row = len(foreign) == 1 and len(sample) > 2
        return [] if is_one_odd_row or len(foreign) < FOREIGN_SHARE * len(sample) else foreign

    def warner(self) -> Callable[[str, Iterable[str]], None]:
        """For one job: a function that is told where each unreadable sentence stands, if anywhere."""
        has_warned = False

        def warn(where: str, sentences: Iterable[str]) -> None:
            nonlocal has_warned
            for sentence in sentences:
                if self.scorer.reader:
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
        """Clipped, since rounding can take a cosine past 1."""
        return stretched(self._finite(raw), self.manifest.score_range).clip(*self.manifest.score_range)

    def _finite(self, values: Array) -> Array:
        if not np.isfinite(values).all():
            raise not_finite(self.source, "outputs")
        return values


def characters(text: str | tuple[str, str]) -> int:
    length = len(text) if isinstance(text, str) else len(text[0]) + len(text[1])
    return length + 40  # for what any text takes, however short


def _batches(texts: Iterable[Text], block: int, count: int, description: str) -> Iterator[list[Text]]:
    """Of `block` texts at most, and of fewer if they are long."""
    least = SCORED_CHARACTERS // block
    return tracked(
        batches(texts, lambda text: max(characters(text), least), SCORED_CHARACTERS), count, description
    )


def _general(folder: Path, *_: object) -> Scorer:
    from dlstm.models.general.scorer import GeneralScorer

    return GeneralScorer(folder)


def _wordwise(folder: Path, _: Manifest, device: str, trust: Trust) -> Scorer:
    from dlstm.models.wordwise.scorer import WordwiseScorer

    return WordwiseScorer(folder, device, trust)


def _accurate(folder: Path, _: Manifest, device: str, trust: Trust) -> Scorer:
    from dlstm.models.accurate import AccurateScorer

    return AccurateScorer(folder, device, trust)


def _dlstm(folder: Path, manifest: Manifest, device: str, trust: Trust) -> Scorer:
    from dlstm.models.dlstm import SiameseScorer

    return SiameseScorer(folder, manifest, device, trust)


def _transformer(folder: Path, manifest: Manifest, device: str, trust: Trust) -> Scorer:
    from dlstm.models.transformer import TransformerScorer

    return TransformerScorer(folder, manifest, device, trust)


# Each is imported on first use, so that `general` needs no torch. The imports are statements and not
# strings, since the stages' keys follow only those.
SCORERS: dict[str, Callable[[Path, Manifest, str, Trust], Scorer]] = {
    "general": _general,
    "wordwise": _wordwise,
    "accurate": _accurate,
    "dlstm": _dlstm,
    "transformer": _transformer,
}

"""The joint model's inputs and weights, as plain arrays."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from dlstm.support.arrays import Array
from dlstm.support.errors import DlstmError
from dlstm.text.chunked import ChunkedPair, bare

if TYPE_CHECKING:
    from dlstm.alignment.settings import JointSettings
    from dlstm.text.vectors import WordVectors

LABELS = ("EQUI", "SPE1", "SPE2", "SIMI", "REL")  # OPPO is not learnt
NOT_LEARNT = -1

Cell = Literal["rnn", "lstm"]
Weights = dict[str, Array]
HEADS = {"regressor": 1, "classifier": len(LABELS)}  # and their outputs
SCORE_OFFSET = 4.0  # about the mean score, so that the regressor starts near its targets


@dataclass(frozen=True)
class Segments:
    """One row per aligned link, in the order of the pairs and their links."""

    table: Array  # (vocabulary, dimension)
    words: Array  # (links, 2, time), rows of `table`
    lengths: Array  # (links, 2)
    labels: Array  # (links,) index into LABELS, or NOT_LEARNT
    scores: Array  # (links,)
    owners: Array  # (links,) the number of each link's sentence pair

    @classmethod
    def build(cls, pairs: Sequence[ChunkedPair], vectors: WordVectors) -> Segments:
        links = [(number, link) for number, pair in enumerate(pairs) for link in pair.aligned]
        segments = [list(map(bare, words)) for number, link in links for words in pairs[number].words(link)]
        vocabulary = sorted({word for segment in segments for word in segment})
        rows = {word: row for row, word in enumerate(vocabulary)}
        time = max(map(len, segments), default=1)
        words = np.zeros((len(segments), time), np.int64)
        for index, segment in enumerate(segments):
            words[index, : len(segment)] = [rows[word] for word in segment]
        labels = [LABELS.index(link.relation) if link.relation in LABELS else NOT_LEARNT for _, link in links]
        return cls(
            table=vectors.matrix(vocabulary),
            words=words.reshape(-1, 2, time),
            lengths=np.array(list(map(len, segments)), np.int64).reshape(-1, 2),
            labels=np.array(labels, np.int64),
            scores=np.array([link.score or 0 for _, link in links], np.float32),
            owners=np.array([number for number, _ in links], np.int64),
        )


def with_noise(gold: Sequence[ChunkedPair], system: Sequence[ChunkedPair]) -> list[ChunkedPair]:
    """Run 3's training data: the gold links, and the system's links that are not among them.

    Each has the label and score of the gold link that it overlaps most. One that overlaps none has nothing to
    inherit, and is left out.
    """
    noisy = []
    for truth, pair in zip(gold, system, strict=True):
        extra = []
        for link in pair.aligned:
            overlaps = [
                len(set(link.first) & set(other.first)) * len(set(link.second) & set(other.second))
                for other in truth.aligned
            ]
            if any(overlaps):
                nearest = truth.aligned[int(np.argmax(overlaps))]
                extra.append(replace(nearest, first=link.first, second=link.second))
        noisy.append(replace(truth, links=truth.aligned + [own for own in extra if own not in truth.links]))
    return noisy


def relabel(
    pairs: Iterable[ChunkedPair], labels: Iterable[str], scores: Iterable[float]
) -> list[ChunkedPair]:
    """Give the aligned links, in order, these labels and scores.

    The task's guidelines tie the two: EQUI is 5, and any other relation a whole number from 1 to 4.
    """
    verdicts: Iterator[dict[str, Any]] = (
        {"label": label, "score": 5 if label == "EQUI" else min(max(round(float(score)), 1), 4)}
        for label, score in zip(labels, scores, strict=True)
    )
    return [pair.with_links([replace(link, **next(verdicts)) for link in pair.aligned]) for pair in pairs]


def assign_folds(owners: Array, folds: int, seed: int) -> Array:
    """The fold of each row. Rows of one sentence pair stay together."""
    pairs, inverse = np.unique(owners, return_inverse=True)
    if len(pairs) < folds:
        raise DlstmError(
            f"{folds} folds need at least as many aligned pairs, and there are {len(pairs)}. Lower `folds`."
        )
    return np.asarray(np.random.default_rng(seed).permutation(len(pairs))[inverse] % folds)


def initial_weights(cell: Cell, input_size: int, settings: JointSettings, seed: int) -> Weights:
    """The default of Torch, which the paper used."""
    memory, hidden = settings.memory_size, settings.hidden_size
    width = 4 * memory if cell == "lstm" else memory
    sizes = {"input": (input_size, width), "recurrent": (memory, width)}
    for head, outputs in HEADS.items():
        sizes |= {f"{head}.0": (2 * memory, hidden), f"{head}.2": (hidden, outputs)}
    random = np.random.default_rng([seed, 1])  # not the stream that orders the links
    weights: Weights = {}
    for name, (inputs, outputs) in sizes.items():
        values = ((2 * random.random((inputs + 1, outputs)) - 1) / np.sqrt(inputs)).astype(np.float32)
        weights |= {f"{name}.weight": values[:-1], f"{name}.bias": values[-1:]}
    return weights


def stacked(models: list[Weights]) -> Weights:
    """With the models along a first axis."""
    return {name: np.stack([model[name] for model in models]) for name in models[0]}

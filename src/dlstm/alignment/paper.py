"""The paper's system: its aligner, and the cross-validation of its joint model."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dlstm.alignment.evidence import Evidence
from dlstm.alignment.joint.data import NOT_LEARNT, Cell, Segments, assign_folds, with_noise
from dlstm.alignment.joint.model import JointModel
from dlstm.alignment.matching import add_satellites, link_groups, main_nodes
from dlstm.alignment.settings import AlignSettings, CurveSettings, JointSettings
from dlstm.metrics.ists import PUNCTUATION, Scorer
from dlstm.metrics.scores import pearson
from dlstm.support import exact
from dlstm.text.chunked import ChunkedPair


@dataclass(frozen=True)
class Weights:
    """What is tuned. The first four are relative to their sum."""

    lower_case: float = 0.25
    stem_or_lemma: float = 0.25
    cosine: float = 2.0
    word_aligner: float = 1.0
    function_word: float = 0.3  # against 1 for a content word
    length_exponent: float = 0.8  # 1 averages over a chunk pair's tokens, 0 sums
    main_threshold: float = 0.25
    satellite_threshold: float = 0.6


GRID = {
    "main_threshold": [0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.6, 0.7],
    "satellite_threshold": [0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7, 0.85],
    "function_word": [0.1, 0.3, 0.5, 0.8],
    "length_exponent": [0.5, 0.65, 0.8, 0.9, 1.0],
    "cosine": [1.0, 2.0, 4.0, 8.0],
    "word_aligner": [0.5, 1.0, 2.0, 4.0],
    "stem_or_lemma": [0.05, 0.25, 1.0],
    "lower_case": [0.05, 0.25, 1.0],
}


def align(pair: ChunkedPair, evidence: Evidence, weights: Weights) -> ChunkedPair:
    mix = np.array([weights.lower_case, weights.stem_or_lemma, weights.cosine, weights.word_aligner])
    matrix = (evidence.measures * (mix / mix.sum())).sum(-1)
    # For `reduceat`: chunks are runs of tokens that cover the sentence.
    starts = [[chunk[0] for chunk in chunks] for chunks in pair.chunks]
    matched, sizes = [], []
    for side, (words, rows) in enumerate(((evidence.first, matrix), (evidence.second, matrix.T))):
        importance = np.where(words.is_content, 1, weights.function_word * words.is_word) + 1e-9
        # Each token's best match in each other chunk.
        best = np.maximum.reduceat(rows, starts[1 - side], axis=1)
        matched.append(np.add.reduceat(best * importance[:, None], starts[side]))
        sizes.append(np.add.reduceat(importance, starts[side])[:, None])
    totals = (sizes[0] + sizes[1].T).tolist()
    lengths = [[_power(size, weights.length_exponent) for size in row] for row in totals]
    strength = (matched[0] + matched[1].T) / lengths
    groups = main_nodes(strength, weights.main_threshold)
    add_satellites(groups, (matched[0] / sizes[0], matched[1] / sizes[1]), weights.satellite_threshold)
    return link_groups(pair, groups)


@functools.lru_cache(maxsize=2**16)  # chunks come in few sizes
def _power(base: float, exponent: float) -> float:
    return float(exact.exp(exponent * exact.log(base)))


def align_all(
    pairs: Sequence[ChunkedPair], evidence: Sequence[Evidence], weights: Weights
) -> list[ChunkedPair]:
    return [align(pair, known, weights) for pair, known in zip(pairs, evidence, strict=True)]


def tune(
    pairs: Sequence[ChunkedPair],
    evidence: Sequence[Evidence],
    gold: Sequence[ChunkedPair],
    settings: AlignSettings,
) -> tuple[Weights, float]:
    """Coordinate ascent on the training pairs' Ali F1."""
    scorer = Scorer(gold)

    @functools.cache
    def score(weights: Weights) -> float:
        return scorer.score(align_all(pairs, evidence, weights))["ali"]

    best = Weights()
    for _ in range(settings.tuning_rounds):
        for name, values in GRID.items():
            best = max([best, *(replace(best, **{name: value}) for value in values)], key=score)
    return best, score(best)


def align_on_shared_tokens(pair: ChunkedPair) -> ChunkedPair:
    """The task's baseline: align chunks on the tokens that they share, all EQUI at 5."""
    first, second = (
        [{tokens[index].lower() for index in chunk} - PUNCTUATION for chunk in chunks]
        for tokens, chunks in zip(pair.tokens, pair.chunks, strict=True)
    )
    shared = np.array([[len(one & other) for other in second] for one in first])
    return link_groups(pair, main_nodes(shared, 0))


def learning_curves(
    cell: Cell, data: Segments, settings: JointSettings, curves: CurveSettings, seed: int, device: str
) -> dict[str, list[list[float]]]:
    """(epochs, folds) for each of label_f and score_pearson, on train and held_out."""
    folds = assign_folds(data.owners, curves.folds, seed)
    learnt = data.labels != NOT_LEARNT
    settings = settings.model_copy(update={"epochs": curves.epochs})
    seeds = [seed + fold for fold in range(curves.folds)]
    model = JointModel(cell, data.table.shape[1], settings, seeds, device)
    history: dict[str, list[list[float]]] = {}
    for _ in model.epochs(data, [np.flatnonzero(folds != fold) for fold in range(curves.folds)]):
        scores, probabilities = model.predict(data)
        is_right = probabilities.argmax(-1) == data.labels
        for part, is_held_out in (("train", False), ("held_out", True)):
            chosen = [learnt & ((folds == fold) == is_held_out) for fold in range(curves.folds)]
            # With one label per link, micro F is the share of right labels.
            history.setdefault(f"label_f_{part}", []).append(
                [float(is_right[fold, rows].mean()) for fold, rows in enumerate(chosen)]
            )
            history.setdefault(f"score_pearson_{part}", []).append(
                [float(pearson(scores[fold, rows], data.scores[rows])) for fold, rows in enumerate(chosen)]
            )
    return history


def tune_both(
    gold: Sequence[ChunkedPair],
    rechunked: Sequence[ChunkedPair],
    evidence: Sequence[Evidence],
    settings: AlignSettings,
) -> tuple[dict[str, tuple[Weights, float]], dict[str, list[ChunkedPair]]]:
    """The weights and their F1 for gold chunks and for the system's, and the pairs that each run learns from."""
    tuned = {
        "gold": tune(gold, evidence, gold, settings),
        "system": tune(rechunked, evidence, gold, settings),
    }
    noisy = with_noise(gold, align_all(rechunked, evidence, tuned["system"][0]))
    return tuned, {"run1": list(gold), "run2": list(gold), "run3": noisy}

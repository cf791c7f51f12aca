"""From any system's predictions to its figures."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from dlstm.evaluation import BASELINE, Prediction, evaluate, tfidf_cosines
from dlstm.lab.steps.predictions import Predicted, Systems
from dlstm.metrics.intervals import Estimate, correlation_estimates
from dlstm.metrics.scores import CORRELATIONS, METRICS, Spread, accuracy, spread
from dlstm.metrics.settings import CompareSettings
from dlstm.models.folder import are_enough
from dlstm.support.arrays import Array
from dlstm.text.cells import defuse
from dlstm.text.pairs import Pair, Splits, gold_scores, texts_of

SCORE_COLUMNS = ("system", "seed", "set", "metric", "value")
PAIR_COLUMNS = ("system", "set", "id", "first", "second", "gold", "before", "after", "gain")
UNSEEN = "_unseen"  # after a metric's name: on the pairs that no system has learned from

Score = tuple[str, int, str, str, float]  # under SCORE_COLUMNS


def measures(predicted: Predicted, pairs: Sequence[Pair]) -> dict[str, Array]:
    """Each metric's value for each seed."""
    found = {name: metric(predicted.scores, gold_scores(pairs)) for name, metric in METRICS.items()}
    if predicted.labels is not None and all(pair.entailment for pair in pairs):
        given, gold = (
            np.char.upper(np.array(side, str)) for side in (predicted.labels, [p.entailment for p in pairs])
        )
        found["entailment_accuracy"] = accuracy(given, gold)
    return found


def spreads(predicted: Predicted, pairs: Sequence[Pair]) -> dict[str, Spread]:
    return {name: spread(values) for name, values in measures(predicted, pairs).items()}


def estimates(predicted: Predicted, pairs: Sequence[Pair], settings: CompareSettings) -> dict[str, Estimate]:
    return correlation_estimates(predicted.scores, gold_scores(pairs), settings)


def with_baseline(systems: Systems, sets: Splits) -> Systems:
    cosines = {name: Predicted([0], tfidf_cosines(texts_of(pairs))[None]) for name, pairs in sets.items()}
    return systems | {BASELINE: cosines}


def unseen(systems: Systems, name: str, pairs: Sequence[Pair]) -> Array:
    """Which pairs of this set no system has learned from."""
    known = (own[name].seen for own in systems.values() if name in own)
    return np.asarray(
        ~np.any([np.zeros(len(pairs), bool), *(seen for seen in known if seen is not None)], axis=0)
    )


def score_rows(systems: Systems, sets: Splits, unscaled: Sequence[str]) -> Iterator[Score]:
    """The `unscaled` systems and the further test sets have no MSE."""
    for name, pairs in sets.items():
        gold, kept = gold_scores(pairs), unseen(systems, name, pairs)
        for system, predicted in ((system, own[name]) for system, own in systems.items() if name in own):
            found: dict[str, Any] = measures(predicted, pairs)
            if system in unscaled or name not in ("dev", "test"):
                del found["mse"]
            if predicted.seen is not None and predicted.seen.any():
                found["seen"] = [predicted.seen.sum()] * len(predicted.seeds)
            if not kept.all() and are_enough(kept, gold):
                found |= {
                    kind + UNSEEN: METRICS[kind](predicted.scores[:, kept], gold[kept])
                    for kind in CORRELATIONS
                }
            for metric, values in found.items():
                for seed, value in zip(predicted.seeds, values, strict=True):
                    yield system, seed, name, metric, float(value)


def read_scores(path: Path) -> list[Score]:
    with path.open(encoding="utf-8", newline="") as stream:
        _, *rows = csv.reader(stream)
    return [
        (_plain(system), int(seed), _plain(name), metric, float(value))
        for system, seed, name, metric, value in rows
    ]


def _plain(cell: str) -> str:
    return cell[1:] if defuse(cell[1:]) == cell else cell


def against_one(
    systems: Systems, reference: str, sets: Splits, metric: str, settings: CompareSettings
) -> dict[str, dict[str, Any]]:
    """The rows of `dlstm evaluate` on the test pairs, with each system's development figures."""
    test = sets["test"]
    given = {name: _for_evaluation(own["test"]) for name, own in systems.items()}
    labels = [pair.entailment for pair in test]
    rows = evaluate(given, texts_of(test), gold_scores(test), labels, reference, settings, metric)
    for name, own in systems.items():
        if (dev := own["dev"]).seen is None or not dev.seen.any():
            rows[name] |= {f"dev_{kind}": spreads(dev, sets["dev"])[kind]["mean"] for kind in CORRELATIONS}
    return rows


def _for_evaluation(predicted: Predicted) -> Prediction:
    return Prediction(predicted.scores, () if predicted.labels is None else predicted.labels, predicted.seen)


def pair_changes(
    pairs: Sequence[Pair], before: Array, after: Array
) -> Iterator[tuple[str, str, str, float, float, float, float]]:
    """Id, both sentences, gold, both means over seeds, and how much nearer to gold the second is. Best first."""
    gold, old, new = gold_scores(pairs), before.mean(0), after.mean(0)
    gain = np.abs(old - gold) - np.abs(new - gold)
    for index in np.argsort(-gain, kind="stable"):
        pair, figures = pairs[index], (round(float(own[index]), 6) for own in (old, new, gain))
        yield pair.id, pair.first, pair.second, pair.score, next(figures), next(figures), next(figures)

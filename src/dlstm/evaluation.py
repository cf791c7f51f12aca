"""Models against a user's gold scores and labels, always beside TF-IDF."""

import logging
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from dlstm.metrics.intervals import (
    correlation_estimates,
    mean_estimate,
    with_interval,
)
from dlstm.metrics.ists import f1
from dlstm.metrics.scores import CORRELATIONS
from dlstm.metrics.settings import CompareSettings
from dlstm.metrics.table import Table, interval_cell
from dlstm.models.engine import Engine
from dlstm.models.folder import are_enough
from dlstm.support.arrays import Array
from dlstm.support.errors import DlstmError
from dlstm.text.pairs import Texts

BASELINE = "tfidf"
SETTINGS = CompareSettings(resamples=1000)
MIN_PAIRS = 3

log = logging.getLogger(__name__)


class Prediction(NamedTuple):
    scores: Array  # (pairs,), or (seeds, pairs)
    labels: Sequence[str | None] | Array = ()  # likewise
    seen: Array | None = None  # for each pair, whether the model learned from it


def predicted_by(engine: Engine, texts: Texts, with_labels: bool = True) -> Prediction:
    judged = engine.judge(texts, with_labels)
    engine.warner()("", dict.fromkeys(text for pair in judged for text in pair.unreadable))
    scores = np.array([pair.relatedness for pair in judged])
    return Prediction(scores, [pair.entailment for pair in judged], engine.has_seen(texts))


def checked_predictions(name: str, values: Mapping[str, object], pairs: int) -> Array:
    """`values` has each prediction under its place."""
    if len(values) != pairs:
        raise DlstmError(
            f"{name} has {len(values):,} predictions, and there are {pairs:,} pairs. Give one for each, in their order."
        )
    numbers = []
    for place, value in values.items():
        try:
            numbers.append(float(np.asarray(value).item()))
        except (TypeError, ValueError):
            numbers.append(math.nan)
        if not math.isfinite(numbers[-1]):
            raise DlstmError(
                f"{place}: the prediction is {value!r:.60}. Give a finite number for every pair."
            )
    return np.array(numbers)


def predictions_of(
    systems: Iterable[tuple[str, Engine | Array]], texts: Texts, labels: Sequence[str | None]
) -> dict[str, Prediction]:
    """A name that is taken gets a number. Labels of the user's own are not compared with a model's."""
    predictions: dict[str, Prediction] = {}
    for number, (name, system) in enumerate(systems, 1):
        found = predicted_by(system, texts, any(labels)) if isinstance(system, Engine) else Prediction(system)
        gold, given = ({label.upper() for label in side if label} for side in (labels, found.labels))
        if given and gold.isdisjoint(given):
            log.warning("%s gives none of these pairs' labels, so it gets no accuracy", name)
            found = found._replace(labels=())
        predictions[f"{name} ({number})" if name in (*predictions, BASELINE) else name] = found
    return predictions


def unseen_by_all(predictions: Iterable[Prediction], pairs: int) -> Array:
    seen = [found.seen for found in predictions if found.seen is not None]
    return np.asarray(~np.any([np.zeros(pairs, bool), *seen], axis=0))


def evaluate(
    predictions: Mapping[str, Prediction],
    texts: Texts,
    scores: Array,
    labels: Sequence[str | None],
    reference: str | None = None,
    settings: CompareSettings = SETTINGS,
    metric: str = "pearson",
    all_pairs: bool = False,
) -> dict[str, dict[str, Any]]:
    """A row for each model, with paired tests against `reference`, or else the best by `metric`.

    All are measured on the pairs that none has learned from. With `all_pairs`, or if too few are left, they are
    measured on all, and a model that has learned from some is in no test.
    """
    predictions = {**predictions, BASELINE: Prediction(tfidf_cosines(texts))}
    is_unseen = unseen_by_all(predictions.values(), len(texts))
    is_fair = not all_pairs and are_enough(is_unseen, scores)
    kept = is_unseen | (not is_fair)
    rows: dict[str, dict[str, Any]] = {name: {"pairs": int(kept.sum())} for name in predictions}
    for name, found in predictions.items():
        if found.seen is not None:
            rows[name]["seen"] = int(found.seen.sum())
        is_right = [
            [
                given.upper() == gold.upper()
                for given, gold, counts in zip(own, labels, kept, strict=False)
                if given and gold and counts
            ]
            for own in np.atleast_2d(np.array(found.labels, object))
        ]
        if is_right[0]:
            rows[name] |= with_interval(
                "accuracy", mean_estimate(np.array(is_right), settings), settings, lowest=0
            )
    if not (kept := kept & ~np.isnan(scores)).any():  # there are labels alone
        return rows

    gold, estimates = scores[kept], {}
    for name, found in predictions.items():
        predicted = np.atleast_2d(found.scores)[:, kept]
        estimates[name] = correlation_estimates(predicted, gold, settings)
        for correlation, estimate in estimates[name].items():
            rows[name] |= with_interval(correlation, estimate, settings)
        if set(gold.tolist()) == {0, 1}:
            rows[name] |= separation(predicted.mean(0), gold == 1)
    rivals = [name for name in rows if is_fair or not rows[name].get("seen")]
    best = reference or max(rivals, key=lambda name: rows[name][metric])
    for name in (name for name in rivals if name != best and best in rivals):
        rows[name]["compared_with"] = best
        for prefix, correlation in {"": metric, **{f"{kind}_": kind for kind in CORRELATIONS}}.items():
            test = estimates[name][correlation].less(estimates[best][correlation], settings.confidence)
            rows[name] |= {f"{prefix}difference": test["difference"], f"{prefix}p": test["p"]}
            rows[name] |= {f"{prefix}difference_low": test["low"], f"{prefix}difference_high": test["high"]}
    return rows


def describe_seen(
    rows: Mapping[str, Mapping[str, Any]], pairs: int, kind: str = "pairs", all_pairs: bool = False
) -> str:
    """Nothing, unless a model has learned from some of the pairs."""
    if not (
        counts := [
            f"{name} has learned from {row['seen']:,}" for name, row in rows.items() if row.get("seen")
        ]
    ):
        return ""
    opening, left = f"Of the {pairs:,} {kind}, {', and '.join(counts)}.", rows[BASELINE]["pairs"]
    if left < pairs:
        return f"{opening} So all models are measured on the other {left:,}."
    reason = "" if all_pairs else " Too few are left to compare on."
    return (
        f"{opening}{reason} The figures are for all pairs, so they flatter such a model, "
        "and it is not tested against the others."
    )


def tfidf_cosines(texts: Texts) -> Array:
    """Fitted on the sentences that it scores."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    sentences = [text for pair in texts for text in pair]
    try:
        vectors = TfidfVectorizer().fit_transform(sentences)
    except ValueError:  # there is no word at all
        return np.zeros(len(texts))
    return np.asarray(vectors[::2].multiply(vectors[1::2]).sum(1)).ravel()


def check_gold(scores: Array) -> None:
    if not np.isfinite(scores).all():
        raise DlstmError(
            f"scores[{np.isfinite(scores).argmin()}] is not a number. Leave out the pairs without a score."
        )
    if len(scores) < MIN_PAIRS:
        raise DlstmError(f"Evaluating needs {MIN_PAIRS} or more pairs with a score; got {len(scores)}.")
    if scores.min() == scores.max():
        raise DlstmError(
            f"Every gold score is {scores[0]:g}, so nothing can correlate with them. Check the column."
        )


def separation(predicted: Array, is_positive: Array) -> dict[str, float]:
    """The area under the ROC curve, the threshold with the best F1, and what calling a pair 1 from there gives."""
    from sklearn.metrics import precision_recall_curve, roc_auc_score

    precisions, recalls, thresholds = precision_recall_curve(is_positive, predicted)
    threshold = float(thresholds[f1(precisions, recalls)[:-1].argmax()])
    return {
        "auc": float(roc_auc_score(is_positive, predicted)),
        **at_threshold(predicted, is_positive, threshold),
    }


def at_threshold(predicted: Array, is_positive: Array, threshold: float) -> dict[str, float]:
    is_called = predicted >= threshold
    right = (is_called & is_positive).sum()
    precision, recall = right / max(is_called.sum(), 1), right / max(is_positive.sum(), 1)
    return {
        "threshold": threshold,
        "precision": float(precision),
        "recall": float(recall),
        "f1": float(f1(precision, recall)),
        "threshold_accuracy": float((is_called == is_positive).mean()),
        "always_no_accuracy": float(1 - is_positive.mean()),
    }


def evaluation_table(
    title: str, rows: Mapping[str, Mapping[str, Any]], note: str, names: Mapping[str, str] | None = None
) -> Table:
    """Of rows from `evaluate`, which may have gained `dev_pearson` and `dev_spearman`."""
    names = names or {}
    reference = next((row["compared_with"] for row in rows.values() if "compared_with" in row), "")
    plain = {"dev_pearson": "Development Pearson", "dev_spearman": "Development Spearman"}
    scores = {"pearson": "Pearson", "spearman": "Spearman", "accuracy": "Label accuracy"}
    differences = {f"{kind}_difference": f"Difference in {kind.capitalize()}" for kind in CORRELATIONS}
    cells = [
        [
            names.get(name, name),
            *(f"{row[key]:.3f}" if key in row else "" for key in plain),
            *(interval_cell(row, key) for key in scores),
            f"{row['auc']:.3f}" if "auc" in row else "",
            *(interval_cell(row, key, "+") for key in differences),
            f"{row['seen']:,}" if row.get("seen") else "",
        ]
        for name, row in rows.items()
    ]
    marked = [*plain.values(), *scores.values(), "AUC"]
    note += f" Differences are from {reference}, on the same pairs." if reference else ""
    return Table.of(
        title, ["Model", *marked, *differences.values(), "Pairs learned from"], cells, note, marked
    )

"""Models against a user's gold scores and labels, always beside TF-IDF."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from dlstm.corpora.pairs import Texts
from dlstm.metrics.intervals import Estimate, mean_estimate, pearson_estimates, spearman_estimate
from dlstm.models.engine import Engine, Judgement
from dlstm.support.arrays import Array
from dlstm.support.errors import DlstmError
from dlstm.support.params import CompareSettings

BASELINE = "tfidf"
SETTINGS = CompareSettings(resamples=1000)
MIN_PAIRS = 3

Prediction = tuple[Array, Sequence[str | None]]  # scores, and labels where the model has any

log = logging.getLogger(__name__)


def predicted_by(engine: Engine, texts: Texts) -> Prediction:
    return _prediction(engine.judge(texts))


def _prediction(judged: Sequence[Judgement]) -> Prediction:
    return np.array([each.relatedness for each in judged]), [each.entailment for each in judged]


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


def evaluate_engines(
    engines: Sequence[tuple[str, Engine]], texts: Texts, scores: Array, labels: Sequence[str | None]
) -> dict[str, dict[str, Any]]:
    """A name that is taken gets a number. Labels of the user's own are not compared with a model's."""
    predictions: dict[str, Prediction] = {}
    for number, (name, engine) in enumerate(engines, 1):
        judged = engine.judge(texts, any(labels))
        engine.warner()("", dict.fromkeys(text for each in judged for text in each.unreadable))
        predicted, own = _prediction(judged)
        if any(own) and {label.upper() for label in labels if label}.isdisjoint(
            str(label).upper() for label in own
        ):
            log.warning("%s gives none of these pairs' labels, so it gets no accuracy", name)
            own = []
        predictions[f"{name} ({number})" if name in (*predictions, BASELINE) else name] = predicted, own
    return evaluate(predictions, texts, scores, labels)


def evaluate(
    predictions: Mapping[str, Prediction],
    texts: Texts,
    scores: Array,
    labels: Sequence[str | None],
    reference: str | None = None,
    settings: CompareSettings = SETTINGS,
) -> dict[str, dict[str, Any]]:
    """A row for each model, whose Pearson is tested in pairs against that of `reference` or the best."""
    predictions = {**predictions, BASELINE: (tfidf_cosines(texts), [])}
    rows: dict[str, dict[str, Any]] = {name: {} for name in predictions}
    if (is_scored := ~np.isnan(scores)).any():
        gold, predicted = scores[is_scored], {name: own[is_scored] for name, (own, _) in predictions.items()}
        estimates = pearson_estimates({name: own[None] for name, own in predicted.items()}, gold, settings)
        best = reference or max(estimates, key=lambda name: estimates[name].runs[0])
        for name, own in predicted.items():
            rows[name] |= _interval("pearson", estimates[name], settings) | _interval(
                "spearman", spearman_estimate(own[None], gold, settings), settings
            )
            if name != best:
                test = (estimates[name] - estimates[best]).against(settings.confidence)
                rows[name] |= {"compared_with": best, "difference": test["difference"], "p": test["p"]}
                rows[name] |= {"difference_low": test["low"], "difference_high": test["high"]}
            if set(gold.tolist()) == {0, 1}:
                rows[name] |= _separation(own, gold == 1)
    for name, (_, own_labels) in predictions.items():
        pairs = [(a.upper(), b.upper()) for a, b in zip(own_labels, labels, strict=False) if a and b]
        if pairs:
            is_right = np.array([[own == gold for own, gold in pairs]])
            rows[name] |= _interval("accuracy", mean_estimate(is_right, settings), settings, lowest=0)
    return rows


def _interval(
    name: str, estimate: Estimate, settings: CompareSettings, lowest: float = -1
) -> dict[str, float]:
    found = estimate.against(settings.confidence)
    return {
        name: found["difference"],
        f"{name}_low": max(found["low"], lowest),
        f"{name}_high": min(found["high"], 1),
    }


def _separation(predicted: Array, is_positive: Array) -> dict[str, float]:
    """The area under the ROC curve, and the score from which calling a pair 1 is most often right."""
    from sklearn.metrics import auc, roc_curve

    false, true, thresholds = roc_curve(is_positive, predicted, drop_intermediate=False)
    accuracies = true * is_positive.mean() + (1 - false) * (1 - is_positive.mean())
    best = accuracies[1:].argmax() + 1  # the first threshold is infinite
    return {
        "auc": auc(false, true),
        "threshold": float(thresholds[best]),
        "threshold_accuracy": float(accuracies[best]),
    }

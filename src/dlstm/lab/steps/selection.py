"""Which of a workflow's model folders to use: chosen on development pairs, then assessed on test pairs."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from dlstm.evaluation import (
    BASELINE,
    Prediction,
    at_threshold,
    evaluate,
    predicted_by,
    separation,
    tfidf_cosines,
    unseen_by_all,
)
from dlstm.metrics.scores import CORRELATIONS, METRICS, mse
from dlstm.metrics.settings import CompareSettings
from dlstm.models.engine import ALIKE, Engine
from dlstm.models.folder import GENERAL, are_enough, read_manifest
from dlstm.support.arrays import Array
from dlstm.support.errors import DlstmError
from dlstm.text.pairs import Pair, gold_scores, texts_of

WORST, DRAWN = 10, 2000


def select(folders: Path, names: Sequence[str], dev: Sequence[Pair], metric: str) -> dict[str, Any]:
    """On the pairs that no model has learned from. Of equally good models, the first that is named."""
    if absent := [name for name in names if not (folders / name).is_dir()]:
        raise DlstmError(
            f"select.models lists {absent[0]}, which no stage makes. Add it with: dlstm init . --refresh"
        )
    texts, gold = texts_of(dev), gold_scores(dev)
    predictions = {name: predicted_by(Engine(folders / name, trusted=True), texts, False) for name in names}
    is_unseen = unseen_by_all(predictions.values(), len(dev))
    is_fair = are_enough(is_unseen, gold)
    kept = is_unseen | (not is_fair)
    predictions[BASELINE] = Prediction(tfidf_cosines(texts))
    scores = {
        f"dev_{kind}": {
            name: float(METRICS[kind](found.scores[kept], gold[kept])) for name, found in predictions.items()
        }
        for kind in CORRELATIONS
    }
    # On pairs that it has learned, `general` beats its refitted self only by remembering them.
    rivals = [name for name in names if is_fair or name != GENERAL or "refitted" not in names]
    chosen = max(rivals, key=scores[f"dev_{metric}"].__getitem__)
    counts = {"pairs": len(dev), "seen": int((~is_unseen).sum()), "compared": int(kept.sum())}
    score_range = read_manifest(folders / chosen).score_range
    is_alike = _are_alike(gold[kept], score_range)
    threshold = None
    if is_alike.any() and not is_alike.all():
        threshold = separation(predictions[chosen].scores[kept], is_alike)["threshold"]
    if threshold is not None and threshold <= score_range[0]:  # every pair would be a duplicate
        threshold = None
    return {
        "chosen": chosen,
        **scores,
        "dev_pairs": counts,
        "threshold": threshold,
        "score_range": score_range,
    }


def _are_alike(gold: Array, score_range: Sequence[float]) -> Array:
    low, high = score_range
    return gold >= low + ALIKE * (high - low)


def assess(
    folders: Path,
    selection: Mapping[str, Any],
    test: Sequence[Pair],
    peers: Mapping[str, Prediction],
    metric: str,
    settings: CompareSettings,
) -> tuple[dict[str, dict[str, Any]], dict[str, Any]]:
    """Each model's figures; and the chosen one's worst errors, with a draw of its predictions."""
    texts, gold, chosen = texts_of(test), gold_scores(test), selection["chosen"]
    names = [name for name in selection["dev_pearson"] if name != BASELINE]
    predictions = {name: predicted_by(Engine(folders / name, trusted=True), texts) for name in names}
    labels = [pair.entailment for pair in test]
    rows = evaluate({**predictions, **peers}, texts, gold, labels, chosen, settings, metric)
    kept = unseen_by_all([*predictions.values(), *peers.values()], len(test)) | (
        rows[chosen]["pairs"] == len(test)
    )
    for name, found in predictions.items():
        rows[name]["mse"] = float(mse(found.scores[kept], gold[kept]))
    for name in (*names, BASELINE):
        rows[name] |= {f"dev_{kind}": selection[f"dev_{kind}"][name] for kind in CORRELATIONS}
    predicted = predictions[chosen].scores
    if selection["threshold"] is not None:  # that of the development pairs, in place of the best one here
        is_alike = _are_alike(gold[kept], selection["score_range"])
        rows[chosen] |= at_threshold(predicted[kept], is_alike, selection["threshold"])
    worst = np.argsort(-np.abs(predicted - gold), kind="stable")[:WORST]
    drawn = np.sort(np.random.default_rng(settings.seed).permutation(len(test))[:DRAWN])
    errors = {
        "pairs": len(test),
        "worst": [[*texts[index], gold[index], predicted[index]] for index in worst],
        "gold": gold[drawn].tolist(),
        "predicted": predicted[drawn].tolist(),
    }
    return rows, errors

"""Which of a workflow's models to use: chosen on development pairs, then assessed on test pairs."""

import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from dlstm.evaluation import BASELINE, at_threshold, separation
from dlstm.lab import paths
from dlstm.lab.steps.predictions import Predicted, Systems
from dlstm.lab.steps.scoring import against_one, measures, unseen, with_baseline
from dlstm.lab.training.settings import CANDIDATES
from dlstm.metrics.scores import CORRELATIONS, METRICS, mse
from dlstm.metrics.settings import CompareSettings
from dlstm.models.engine import ALIKE
from dlstm.models.folder import GENERAL, Manifest, are_enough
from dlstm.support.arrays import Array
from dlstm.text.pairs import Pair, Splits, gold_scores, stretched, texts_of

WORST, DRAWN = 10, 2000


def folder_of(model: str) -> Path:
    return (paths.CANDIDATES if model in CANDIDATES else paths.VARIANT_FOLDERS) / model


def select(
    candidates: Systems, manifests: Mapping[str, Manifest], dev: Sequence[Pair], metric: str
) -> dict[str, Any]:
    """By the mean over seeds, on the pairs that no model has learned from. Of equally good models, the first."""
    gold, is_unseen = gold_scores(dev), unseen(candidates, "dev", dev)
    is_fair = are_enough(is_unseen, gold)
    kept = is_unseen | (not is_fair)
    systems = with_baseline(candidates, {"dev": dev})
    scores = {
        f"dev_{kind}": {
            name: float(METRICS[kind](own["dev"].scores[:, kept], gold[kept]).mean())
            for name, own in systems.items()
        }
        for kind in CORRELATIONS
    }
    # On pairs that it has learned, `general` beats its refitted self only by remembering them.
    rivals = [name for name in candidates if is_fair or name != GENERAL or "refitted" not in candidates]
    chosen = max(rivals, key=scores[f"dev_{metric}"].__getitem__)
    manifest = manifests[chosen]
    return {
        "chosen": chosen,
        "seed": manifest.seed,
        **scores,
        "dev_pairs": {"pairs": len(dev), "seen": int((~is_unseen).sum()), "compared": int(kept.sum())},
        "threshold": _threshold(
            manifest, candidates[chosen]["dev"].of_seed(manifest.seed).scores[0, kept], gold[kept]
        ),
        "score_range": manifest.score_range,
    }


def _threshold(manifest: Manifest, predicted: Array, gold: Array) -> float | None:
    """For duplicates, on the scale of the folder, which adds its calibration to `predicted`."""
    (low, high), is_alike = manifest.score_range, _are_alike(gold, manifest.score_range)
    if is_alike.all() or not is_alike.any():
        return None
    calibrated = stretched(np.interp((predicted - low) / (high - low), *manifest.calibration), (low, high))
    threshold = separation(calibrated, is_alike)["threshold"]
    return threshold if threshold > low else None  # or every pair would be a duplicate


def _are_alike(gold: Array, score_range: Sequence[float]) -> Array:
    low, high = score_range
    return gold >= low + ALIKE * (high - low)


def assess(
    systems: Systems, selection: Mapping[str, Any], sets: Splits, metric: str, settings: CompareSettings
) -> dict[str, dict[str, Any]]:
    """Each model's and peer's figures. Those of the chosen one's exported seed are under its key `exported`."""
    test, chosen = sets["test"], selection["chosen"]
    rows, gold = against_one(systems, chosen, sets, metric, settings), gold_scores(test)
    kept = unseen(systems, "test", test) | (rows[chosen]["pairs"] == len(test))
    for name in selection["dev_pearson"]:
        rows[name] |= {f"dev_{kind}": selection[f"dev_{kind}"][name] for kind in CORRELATIONS}
        if name != BASELINE:
            rows[name]["mse"] = float(mse(systems[name]["test"].scores[:, kept], gold[kept]).mean())
    own = systems[chosen]["test"].of_seed(selection["seed"])
    exported = Predicted(own.seeds, own.scores[:, kept], None if own.labels is None else own.labels[:, kept])
    figures = measures(exported, list(itertools.compress(test, kept)))
    rows[chosen]["exported"] = {name: float(value) for name, (value,) in figures.items()}
    if selection["threshold"] is not None:  # that of the development pairs, in place of the best one here
        is_alike = _are_alike(gold[kept], selection["score_range"])
        rows[chosen] |= at_threshold(exported.scores[0], is_alike, selection["threshold"])
    return rows


def errors_of(predicted: Array, test: Sequence[Pair], seed: int) -> dict[str, Any]:
    """The worst errors, and a draw of the predictions."""
    texts, gold = texts_of(test), gold_scores(test)
    worst = np.argsort(-np.abs(predicted - gold), kind="stable")[:WORST]
    drawn = np.sort(np.random.default_rng(seed).permutation(len(test))[:DRAWN])
    return {
        "pairs": len(test),
        "worst": [[*texts[index], gold[index], predicted[index]] for index in worst],
        "gold": gold[drawn].tolist(),
        "predicted": predicted[drawn].tolist(),
    }

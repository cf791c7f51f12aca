"""Which of a workflow's model folders to use: chosen on development pairs, then assessed on test pairs."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from dlstm.corpora.pairs import Pair, gold_scores, texts_of
from dlstm.metrics.scores import mse, pearson
from dlstm.models.engine import Engine
from dlstm.models.evaluation import BASELINE, evaluate, predicted_by, tfidf_cosines
from dlstm.support.errors import DlstmError
from dlstm.support.params import CompareSettings

WORST, DRAWN = 10, 2000


def select(folders: Path, names: Sequence[str], dev: Sequence[Pair]) -> dict[str, Any]:
    """Of equally good models, the first that is named."""
    if absent := [name for name in names if not (folders / name).is_dir()]:
        raise DlstmError(
            f"select.models lists {absent[0]}, which no stage makes. Add it with: dlstm init . --refresh"
        )
    texts, gold = texts_of(dev), gold_scores(dev)
    scores = {
        name: float(pearson(Engine(folders / name, trusted=True).scores(texts, len(texts)), gold))
        for name in names
    }
    baseline = float(pearson(tfidf_cosines(texts), gold))
    return {"chosen": max(scores, key=scores.__getitem__), "dev_pearson": {**scores, BASELINE: baseline}}


def assess(
    folders: Path, selection: Mapping[str, Any], test: Sequence[Pair], settings: CompareSettings
) -> tuple[dict[str, dict[str, Any]], dict[str, Any]]:
    """Each model's figures; and the chosen one's worst errors, with a draw of its predictions."""
    texts, gold, chosen = texts_of(test), gold_scores(test), selection["chosen"]
    predictions = {
        name: predicted_by(Engine(folders / name, trusted=True), texts)
        for name in selection["dev_pearson"]
        if name != BASELINE
    }
    rows = evaluate(predictions, texts, gold, [pair.entailment for pair in test], chosen, settings)
    for name, (predicted, _) in predictions.items():
        rows[name]["mse"] = float(mse(predicted, gold))
    predicted = predictions[chosen][0]
    worst = np.argsort(-np.abs(predicted - gold), kind="stable")[:WORST]
    drawn = np.sort(np.random.default_rng(settings.seed).permutation(len(test))[:DRAWN])
    return rows, {
        "pairs": len(test),
        "worst": [[*texts[index], gold[index], predicted[index]] for index in worst],
        "gold": gold[drawn].tolist(),
        "predicted": predicted[drawn].tolist(),
    }

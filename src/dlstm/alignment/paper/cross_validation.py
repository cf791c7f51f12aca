"""The curves of the paper's Fig 2."""

import numpy as np

from dlstm.alignment.joint.data import NOT_LEARNT, Segments, assign_folds
from dlstm.alignment.joint.model import JointModel
from dlstm.alignment.joint.weights import Cell
from dlstm.metrics.scores import pearson
from dlstm.support.params import CurveSettings, JointSettings


def learning_curves(
    cell: Cell, data: Segments, settings: JointSettings, curves: CurveSettings, seed: int, device: str
) -> dict[str, list[list[float]]]:
    """(epochs, folds) for each of label_f and score_pearson, on train and held_out."""
    folds = assign_folds(data.owners, curves.folds, seed)
    learnt = data.labels != NOT_LEARNT
    settings = settings.model_copy(update={"epochs": curves.epochs})
    model = JointModel(
        cell, data.table.shape[1], settings, [seed + fold for fold in range(curves.folds)], device
    )
    history: dict[str, list[list[float]]] = {}
    for _ in model.epochs(data, [np.flatnonzero(folds != fold) for fold in range(curves.folds)]):
        scores, probabilities = model.predict(data)
        for part, is_held_out in (("train", False), ("held_out", True)):
            chosen = [learnt & ((folds == fold) == is_held_out) for fold in range(curves.folds)]
            # With one label per link, micro F is the share of right labels.
            history.setdefault(f"label_f_{part}", []).append(
                [
                    float((probabilities[fold, rows].argmax(-1) == data.labels[rows]).mean())
                    for fold, rows in enumerate(chosen)
                ]
            )
            history.setdefault(f"score_pearson_{part}", []).append(
                [float(pearson(scores[fold, rows], data.scores[rows])) for fold, rows in enumerate(chosen)]
            )
    return history

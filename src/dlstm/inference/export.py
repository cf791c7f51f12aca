"""Put trained parts together as a model folder."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from dlstm.api import ALIGNER, load
from dlstm.common.files import write_json
from dlstm.corpora.pairs import Pair
from dlstm.inference.explainer import TEXT_SETUP
from dlstm.inference.folder import Manifest, TextSetup, write_manifest
from dlstm.inference.reader import store_vectors
from dlstm.inference.scorer import HEAD, WEIGHTS
from dlstm.relatedness.weights import Checkpoint
from dlstm.report.statistics import METRICS, accuracy


def add_network(folder: Path, checkpoint: Checkpoint, index: int, text: TextSetup, heads: Path) -> None:
    """One seed's network, its entailment head if it has one, and its vectors."""
    only = slice(index, index + 1)
    replace(
        checkpoint,
        weights=checkpoint.weights[only],
        seeds=checkpoint.seeds[only],
        epochs=checkpoint.epochs[only],
    ).save(folder / WEIGHTS)
    if (head := heads / str(checkpoint.seeds[index])).is_dir():
        shutil.copytree(head, folder / HEAD)
    store_vectors(text.vectors, folder)


def add_aligner(folder: Path, trained: Path, text: TextSetup) -> None:
    shutil.copytree(trained, folder / ALIGNER)
    write_json(folder / ALIGNER / TEXT_SETUP, text.model_dump(mode="json"))
    store_vectors(text.vectors, folder / ALIGNER)


def seal(folder: Path, manifest: Manifest, test: Sequence[Pair]) -> Manifest:
    """Write the manifest, with the test scores that the folder gives when it is loaded as a user would."""
    write_manifest(folder, manifest)
    judged = load(folder)._judge([(pair.first, pair.second) for pair in test], with_entailment=True)
    predicted, gold = np.array([each.relatedness for each in judged]), np.array([pair.score for pair in test])
    scores = {name: metric(predicted, gold) for name, metric in METRICS.items()}
    if judged[0].entailment is not None:
        scores["entailment_accuracy"] = accuracy(
            np.array([each.entailment for each in judged]), np.array([pair.entailment for pair in test])
        )
    sealed = manifest.model_copy(
        update={"test_scores": {name: round(float(value), 6) for name, value in scores.items()}}
    )
    write_manifest(folder, sealed)
    return sealed

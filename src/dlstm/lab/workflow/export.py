"""Put trained parts together as a model folder."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from dlstm.corpora.pairs import Pair
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.transformer_runs import NETWORK
from dlstm.metrics.scores import METRICS, accuracy
from dlstm.models.engine import Engine
from dlstm.models.folder import (
    ALIGNER,
    ENCODER_CODE,
    HEAD,
    SEEN,
    TEXT_SETUP,
    WEIGHTS,
    AnyManifest,
    Manifest,
    TextSetup,
    read_manifest,
    write_manifest,
)
from dlstm.models.reader import TABLE_FOLDER, store_vectors
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.tuned import Tuned
from dlstm.support.records import write_json

FIRST_ENCODERS = ("lstm", "gru", "bilstm")
PACKAGE_ENCODERS = (*FIRST_ENCODERS, "tree")  # any other travels with its model, as code


def add_network(folder: Path, checkpoint: Checkpoint, text: TextSetup, heads: Path | None) -> None:
    """One seed's network, its entailment head if it has one, and its vectors."""
    checkpoint.save(folder / WEIGHTS)
    if checkpoint.encoder not in PACKAGE_ENCODERS:
        shutil.copyfile(paths.ENCODERS / f"{checkpoint.encoder}.py", folder / ENCODER_CODE)
    if heads and (head := heads / str(checkpoint.seeds[0])).is_dir():
        shutil.copytree(head, folder / HEAD)
    store_vectors(text.vectors, folder)


def add_aligner(folder: Path, trained: Path, text: TextSetup) -> None:
    shutil.copytree(trained, folder / ALIGNER)
    write_json(folder / ALIGNER / TEXT_SETUP, text.model_dump(mode="json"))
    store_vectors(text.vectors, folder / ALIGNER)


def borrow_aligner(folder: Path, other_model: Path) -> None:
    shutil.copytree(other_model / ALIGNER, folder / ALIGNER)


def add_transformer(folder: Path, dlstm: Path, encoder: str, alpha: float, seed: int) -> Manifest:
    """It takes its aligner and its way of reading text from the D-LSTM folder of the same workflow."""
    shutil.copytree(paths.transformer_run(alpha, seed) / NETWORK, folder)
    if (head := paths.transformer_head(alpha, seed) / HEAD).is_dir():
        shutil.copytree(head, folder / HEAD)
    borrow_aligner(folder, dlstm)
    shutil.copyfile(dlstm / SEEN, folder / SEEN)
    if (dlstm / TABLE_FOLDER).is_dir():
        shutil.copytree(dlstm / TABLE_FOLDER, folder / TABLE_FOLDER)
    own = {
        "format_version": 1,
        "kind": "transformer",
        "name": f"transformer on {encoder}",
        "encoder": encoder,
        "alpha": alpha,
        "seed": seed,
    }
    return Manifest.model_validate(read_manifest(dlstm).model_dump(exclude={"calibration"}) | own)


def with_test_scores(manifest: AnyManifest, row: Mapping[str, Any]) -> AnyManifest:
    """From a row of `dlstm.models.evaluation`."""
    names = {name: name for name in METRICS} | {"accuracy": "entailment_accuracy"}
    return manifest.model_copy(
        update={"test_scores": {own: row[name] for name, own in names.items() if name in row}}
    )


def describe(tuned: Tuned, corpus: str, score_range: tuple[float, float], text: TextSetup) -> Manifest:
    """Of the seed that did best on development data."""
    checkpoint, best = tuned.run.checkpoint, tuned.run.best_model
    xs, ys = tuned.calibrations[best]
    return Manifest(
        format_version=1 if checkpoint.encoder in FIRST_ENCODERS else 3,
        kind="dlstm",
        name="tuned",
        corpus=corpus,
        seed=checkpoint.seeds[best],
        alpha=checkpoint.alpha,
        encoder=checkpoint.encoder,
        score_range=score_range,
        calibration=(xs, ys),
        text=text,
    )


def seal(folder: Path, manifest: Manifest, test: Sequence[Pair]) -> Manifest:
    """Write the manifest, with the test scores that the folder gives when it is loaded as a user would."""
    write_manifest(folder, manifest)
    judged = Engine(folder, trusted=True).judge([(pair.first, pair.second) for pair in test])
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

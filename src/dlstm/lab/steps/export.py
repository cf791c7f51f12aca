"""Put trained parts together as a model folder."""

import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from dlstm.lab import paths
from dlstm.lab.steps.predictions import Predicted
from dlstm.lab.steps.scoring import measures
from dlstm.lab.steps.systems import by_folder
from dlstm.metrics.scores import METRICS
from dlstm.models.engine import Engine
from dlstm.models.folder import (
    ACCURATE,
    ALIGNER,
    CARD,
    ENCODER_CODE,
    HEAD,
    SEEN,
    TEXT_SETUP,
    WEIGHTS,
    Manifest,
    TextSetup,
    add_seen,
    read_manifest,
    write_manifest,
)
from dlstm.models.reader import TABLE_FOLDER, store_vectors
from dlstm.models.wordwise import model as wordwise
from dlstm.siamese.tuned import Tuned
from dlstm.support.files import atomic, write_text
from dlstm.support.records import read_json, write_json
from dlstm.text.pairs import SICK_RANGE, Pair, texts_of
from dlstm.text.settings import ParserSettings, VectorSettings

PACKAGE_ENCODERS = ("lstm", "gru", "bilstm", "tree")  # any other travels with its model, as code
CONTRADICTION_COSINE = 0.4  # chosen for MiniLM on the development pairs of SICK and counterfactual SNLI


def save_model(
    destination: Path,
    manifest: Manifest,
    parts: Iterable[Path] = (),
    write: Callable[[Path], object] | None = None,
    *,
    learned: Sequence[Pair] = (),
    test: Sequence[Pair] = (),
    card: Callable[[Manifest], str] | None = None,
) -> None:
    """A folder with copies of `parts`, and with what `write` puts into it. It appears only when it is whole.

    The manifest gets the scores that the folder gives on `test` when it is loaded as a user would.
    """
    with atomic(destination) as folder:
        folder.mkdir()
        for part in parts:
            (shutil.copytree if part.is_dir() else shutil.copyfile)(part, folder / part.name)
        if write:
            write(folder)
        if learned:
            add_seen(folder, texts_of(learned))
        if test:
            write_manifest(folder, manifest)
            manifest = measured(
                manifest, test, by_folder(Engine(folder, trusted=True), {"test": test})["test"]
            )
        write_manifest(folder, manifest)
        if card:
            write_text(folder / CARD, card(manifest))


def measured(manifest: Manifest, test: Sequence[Pair], predicted: Predicted) -> Manifest:
    """With the scores of its own seed."""
    found = measures(predicted.of_seed(manifest.seed), test)
    scores = {name: round(float(value), 6) for name, (value,) in found.items()}
    return manifest.model_copy(update={"test_scores": scores})


def save_network(
    destination: Path, network: Tuned, manifest: Manifest, learned: Sequence[Pair], heads: Path | None = None
) -> None:
    """A D-LSTM with no aligner of its own."""
    text = manifest.text
    assert text, "`describe` gives it one"
    save_model(
        destination, manifest, write=lambda folder: add_network(folder, network, text, heads), learned=learned
    )


def text_setup(parser: ParserSettings, vectors: VectorSettings, network: Tuned) -> TextSetup:
    version, size = read_json(paths.PARSE_COUNTS)["parser"], network.run.checkpoint.input_size
    return TextSetup(parser=parser, parser_version=version, vectors=vectors, dimension=size)


def with_test_scores(manifest: Manifest, row: Mapping[str, Any]) -> Manifest:
    """From a row of `dlstm.evaluation`."""
    names = {name: name for name in METRICS} | {"accuracy": "entailment_accuracy"}
    return manifest.model_copy(
        update={"test_scores": {own: row[name] for name, own in names.items() if name in row}}
    )


def describe_packaged(kind: str, name: str, corpus: str, seed: int) -> Manifest:
    corpus = "stsb and sick" if corpus == "sick" else corpus
    return Manifest(kind=kind, name=name, corpus=corpus, seed=seed, score_range=SICK_RANGE)


def describe(
    tuned: Tuned, name: str, corpus: str, score_range: tuple[float, float], text: TextSetup
) -> Manifest:
    """Of the seed that did best on development data."""
    checkpoint, best = tuned.run.checkpoint, tuned.run.best_model
    xs, ys = tuned.calibrations[best]
    return Manifest(
        kind="dlstm",
        name=name,
        corpus=corpus,
        seed=checkpoint.seeds[best],
        alpha=checkpoint.alpha,
        encoder=checkpoint.encoder,
        score_range=score_range,
        calibration=(xs, ys),
        text=text,
    )


def add_network(folder: Path, tuned: Tuned, text: TextSetup, heads: Path | None) -> None:
    """The best seed's network, its entailment head if it has one, and its vectors."""
    checkpoint = tuned.run.checkpoint.only(tuned.run.best_model)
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


def transformer_parts(dlstm: Path, encoder: str, alpha: float, seed: int) -> tuple[Manifest, list[Path]]:
    """It takes any aligner, and its way of reading text, from the D-LSTM folder of the same workflow."""
    name = f"transformer on {encoder}"
    changes = {"kind": "transformer", "name": name, "encoder": encoder, "alpha": alpha, "seed": seed}
    manifest = Manifest.model_validate(read_manifest(dlstm).model_dump(exclude={"calibration"}) | changes)
    optional = (paths.transformer_head(alpha, seed) / HEAD, dlstm / ALIGNER, dlstm / TABLE_FOLDER)
    network = (paths.transformer_run(alpha, seed) / paths.NETWORK).iterdir()
    return manifest, [*network, dlstm / SEEN, *filter(Path.is_dir, optional)]


def save_accurate(destination: Path, source: Path, nli: str) -> None:
    """The `wordwise` in `source`, whose weights it borrows, with an NLI model's labels in place of its own."""
    lender = read_manifest(source)
    setup = read_json(source / wordwise.SETUP) | {
        "weights": {file: lender.files[file] for file in (wordwise.ADAPTER, wordwise.NETWORK)},
        "nli": nli,
        "contradiction_cosine": CONTRADICTION_COSINE,
    }
    manifest = lender.model_copy(update={"format_version": 4, "name": ACCURATE, "test_scores": {}})
    save_model(
        destination, manifest, [source / SEEN], lambda folder: write_json(folder / wordwise.SETUP, setup)
    )

"""Train every exact model briefly on the sample, and print a hash of each: brief_training.py PARSES VECTORS

After a deliberate change to the arithmetic, test_exact.py shows the new hashes for exact_hashes.json.
"""

import hashlib
import json
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from toy import ROOT, SAMPLE

from dlstm.alignment.best.model import BestAligner
from dlstm.alignment.chunking import chunk
from dlstm.alignment.evidence import Evidence
from dlstm.alignment.joint.data import Segments, with_noise
from dlstm.alignment.joint.model import CELLS, JointModel
from dlstm.alignment.paper import align_all, tune
from dlstm.lab.corpora.semeval import SICK_FILES, read_sick
from dlstm.lab.params import load_params
from dlstm.lab.steps.stored import read_parses
from dlstm.learning.stacker import Stacker
from dlstm.metrics.intervals import pearson_estimates
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.dataset import distances, encode_pairs
from dlstm.siamese.entailment import parsed_differences
from dlstm.siamese.recipe import Recipe
from dlstm.siamese.scoring import encode_both, predict
from dlstm.siamese.svm import Classifiers
from dlstm.siamese.training import train
from dlstm.support.records import checksums
from dlstm.text.vectors import WordVectors
from dlstm.text.wa import format_wa, read_ists

PARAMS = load_params(ROOT / "params.yaml")
AT_FULL_RATE = PARAMS.train.model_copy(update={"learning_rate": 1.0, "rho": 0.9})  # to get far in few epochs
SICK = {split: read_sick(SAMPLE / "relatedness/sick" / name) for split, name in SICK_FILES.items()}
ISTS = {split: read_ists(SAMPLE / "ists", "2016-images", split) for split in ("train", "test")}


def briefly(settings):
    return settings.model_copy(update={"epochs": 3})


def digest(*parts):
    return hashlib.sha256(b"".join(np.asarray(part).tobytes() for part in parts)).hexdigest()[:16]


def stored(model):
    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder, "model"))
        return list(checksums([Path(folder)]).values())


def relatedness(parses, vectors):
    data, dev, test = (encode_pairs(pairs, parses, vectors.by_word, (1, 5)) for pairs in SICK.values())
    predicted = {}
    for name, alpha in (("malstm", 0), ("dlstm", 0.5)):
        start = Checkpoint.initial("lstm", vectors.dimension, PARAMS.initialize, alpha, [1, 2])
        run = train(start, data, dev, briefly(AT_FULL_RATE), "cpu")
        predicted[name] = predict(run.checkpoint, test, (1, 5))
        yield name, digest(run.checkpoint.weights, run.losses, run.dev_pearson, predicted[name])
    estimates = pearson_estimates(predicted, test.targets, PARAMS.compare).values()
    yield "intervals", digest(*(part for own in estimates for part in (own.runs, own.resampled)))

    labels, encoded = [pair.entailment for pair in SICK["train"]], encode_both(run.checkpoint, data)
    svms = Classifiers.fit(encoded, labels, np.arange(len(labels)) % 4 == 0, PARAMS.entailment)
    yield "svm", digest(stored(svms), svms.predict(encode_both(run.checkpoint, test)))
    differences, evidence = parsed_differences(SICK["train"], parses, vectors), distances(encoded[0])
    head = Stacker.fit(differences, evidence, labels, PARAMS.head, 1)
    yield "head", digest(stored(head), head.probabilities(differences, evidence))

    settings = PARAMS.tuned.model_copy(update={"training": briefly(PARAMS.tuned.training)})
    tuned = Recipe(settings=settings).fit({"train": data, "dev": dev}, [1], "cpu")
    yield "tuned", digest(stored(tuned), tuned.predict(test, (1, 5)))


def alignment(parses, vectors):
    gold, test = ISTS.values()
    evidence = [Evidence.gather(pair, parses, vectors, 0.7) for pair in gold]
    weights, f1 = tune(gold, evidence, gold, PARAMS.align)
    aligned = align_all(gold, evidence, weights)
    yield "aligner", digest(f1, format_wa(aligned), *(own.measures for own in evidence))
    own = [replace(pair, chunks=tuple(chunk(parses[text]) for text in pair.texts)) for pair in gold]
    noisy = with_noise(gold, align_all(own, evidence, weights))
    for run, cell in CELLS.items():
        data = Segments.build(noisy if run == "run3" else gold, vectors)
        model = JointModel(cell, vectors.dimension, briefly(PARAMS.joint), [1]).fit(data)
        yield run, digest(stored(model), *model.predict(Segments.build(test, vectors)))
    settings = PARAMS.best.model_copy(update={"folds": 2, "joint_epochs": 2})
    best, _ = BestAligner.fit(gold, parses, vectors, settings, 1, "cpu")
    yield "best", digest(stored(best), format_wa(best.predict(test, parses, vectors, own_chunks=True)))


if __name__ == "__main__":
    inputs = read_parses(Path(sys.argv[1])), WordVectors.load(Path(sys.argv[2]))
    print(json.dumps({**dict(relatedness(*inputs)), **dict(alignment(*inputs))}, indent=2))

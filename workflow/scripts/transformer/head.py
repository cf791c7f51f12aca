"""Fit the lexical head of one fine-tuned transformer, and measure both on the development pairs."""

import numpy as np

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_parses, read_score_range, read_split
from dlstm.lab.steps.transformer_runs import RECORD
from dlstm.learning.stacker import Stacker
from dlstm.metrics.scores import CORRELATIONS, METRICS, accuracy
from dlstm.models.folder import HEAD
from dlstm.models.masked import Verdicts
from dlstm.models.transformer import vote
from dlstm.siamese.dataset import distances
from dlstm.siamese.entailment import parsed_differences
from dlstm.support.arrays import load_tensors
from dlstm.support.files import atomic
from dlstm.support.records import read_json, write_metrics
from dlstm.text.pairs import gold_labels, gold_scores, stretched
from dlstm.text.vectors import WordVectors


def main(params: Params, alpha: str, seed: int) -> None:
    run, train, dev = paths.transformer_run(alpha, seed), read_split("train"), read_split("dev")
    on_train, on_dev = (
        Verdicts(**load_tensors(run / f"{split}.safetensors")[0]) for split in ("train", "dev")
    )
    parses, vectors = read_parses(paths.PARSES), WordVectors.load(paths.WORD_VECTORS)
    predicted, dev_accuracy = stretched(on_dev.relatedness, read_score_range()), None
    scores = {f"dev_{kind}": float(METRICS[kind](predicted, gold_scores(dev))) for kind in CORRELATIONS}
    with atomic(paths.transformer_head(alpha, seed)) as folder:
        if train[0].entailment:
            differences, labels = parsed_differences(train, parses, vectors), gold_labels(train).tolist()
            head = Stacker.fit(differences, distances(on_train.vectors), labels, params.head, seed)
            head.save(folder / HEAD)
            voted = vote(head, parsed_differences(dev, parses, vectors), on_dev)
            dev_accuracy = float(accuracy(np.array(voted), gold_labels(dev)))
        write_metrics(
            folder / RECORD,
            {**scores, "dev_accuracy": dev_accuracy, **read_json(run / RECORD)},
        )

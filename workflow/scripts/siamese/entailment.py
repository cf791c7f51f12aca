"""Predict with MaLSTM or the D-LSTM on every test set, and with its SVM on the test pairs."""

from dataclasses import replace

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.predictions import write_group
from dlstm.lab.steps.scoring import spreads
from dlstm.lab.steps.stored import read_encoded, read_sets
from dlstm.lab.steps.systems import by_network, training_pairs
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.scoring import encode_both
from dlstm.siamese.svm import Classifiers
from dlstm.support.records import write_metrics


def main(params: Params, model: str) -> None:
    checkpoint, svms = Checkpoint.load(paths.chosen(model)), Classifiers.load(paths.svms(model))
    sets, scores = read_sets("test", further=True), {}
    found = by_network(checkpoint, sets, training_pairs("pretrained" in params.starts))
    if svms.labels:
        labels = svms.predict(encode_both(checkpoint, read_encoded("test")["test"]))
        found["test"] = replace(found["test"], labels=labels)
        scores["accuracy"] = spreads(found["test"], sets["test"])["entailment_accuracy"]
    write_group(model, {model: found}, sets)
    write_metrics(paths.entailment_scores(model), {**scores, **svms.choice})

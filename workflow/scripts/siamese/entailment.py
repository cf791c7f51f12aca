"""Score one model's SVM on the test set."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_split, write_predictions
from dlstm.metrics.scores import accuracy, spread
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.dataset import Dataset
from dlstm.siamese.scoring import encode_both
from dlstm.siamese.svm import Classifiers
from dlstm.support.records import write_metrics
from dlstm.text.pairs import gold_labels


def main(params: Params, model: str) -> None:
    checkpoint, svms = Checkpoint.load(paths.chosen(model)), Classifiers.load(paths.svms(model))
    pairs, predicted = (
        read_split("test"),
        svms.predict(encode_both(checkpoint, Dataset.load(paths.encoded("test")))),
    )
    write_predictions(paths.entailment_predictions(model), {model: predicted}, checkpoint.seeds, pairs)
    scores = {"accuracy": spread(accuracy(predicted, gold_labels(pairs)))} if svms.labels else {}
    write_metrics(paths.entailment_scores(model), {**scores, **svms.choice})

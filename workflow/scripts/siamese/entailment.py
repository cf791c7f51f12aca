"""Score one model's SVM on the test set."""

from dlstm.corpora.pairs import gold_labels
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.predictions import write_predictions
from dlstm.lab.workflow.stored import read_split
from dlstm.metrics.scores import accuracy, spread
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.dataset import Dataset
from dlstm.siamese.scoring import encode_both
from dlstm.siamese.svm import Classifiers
from dlstm.support.params import Params
from dlstm.support.records import write_metrics


def main(params: Params, model: str) -> None:
    checkpoint, svms = Checkpoint.load(paths.chosen(model)), Classifiers.load(paths.svms(model))
    pairs, predicted = (
        read_split("test"),
        svms.predict(encode_both(checkpoint, Dataset.load(paths.encoded("test")))),
    )
    write_predictions(paths.entailment_predictions(model), {model: predicted}, checkpoint.seeds, pairs)
    scores = {"accuracy": spread(accuracy(predicted, gold_labels(pairs)))} if svms.labels else {}
    write_metrics(paths.entailment_scores(model), {**scores, **svms.choice})

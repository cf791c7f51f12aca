"""Score one model's SVM on the test set."""

from dlstm.corpora.pairs import gold_labels, read_split
from dlstm.entailment.svm import Classifiers
from dlstm.metrics.scores import accuracy, spread
from dlstm.relatedness.checkpoint import Checkpoint
from dlstm.relatedness.dataset import Dataset
from dlstm.relatedness.predictions import write_predictions
from dlstm.relatedness.scoring import encode_both
from dlstm.support import paths
from dlstm.support.files import write_metrics
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params, model: str) -> None:
    checkpoint, svms = Checkpoint.load(paths.chosen(model)), Classifiers.load(paths.svms(model))
    pairs, predicted = (
        read_split("test"),
        svms.predict(encode_both(checkpoint, Dataset.load(paths.encoded("test")))),
    )
    write_predictions(paths.entailment_predictions(model), {model: predicted}, checkpoint.seeds, pairs)
    scores = {"accuracy": spread(accuracy(predicted, gold_labels(pairs)))} if svms.labels else {}
    write_metrics(paths.entailment_scores(model), {**scores, **svms.choice})


if __name__ == "__main__":
    run_stage(main)

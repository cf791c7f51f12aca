"""Score the fine-tuned NLI model on the test set."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_score_range, read_split
from dlstm.lab.steps.transformer_runs import RECORD
from dlstm.lab.training.cross_encoder import CrossEncoder
from dlstm.metrics.scores import accuracy, relatedness_scores, spread
from dlstm.support.device import choose_device
from dlstm.support.records import read_json, write_metrics
from dlstm.text.pairs import gold_labels, gold_scores


def main(params: Params) -> None:
    model, test = CrossEncoder.load(paths.CROSS_ENCODER, choose_device(params.device)), read_split("test")
    predicted, labels = model.predict(test, read_score_range())
    scores = relatedness_scores(predicted[None], gold_scores(test))
    scores["entailment_accuracy"] = spread(accuracy(labels[None], gold_labels(test)))
    write_metrics(paths.CROSS_ENCODER_SCORES, {**read_json(paths.CROSS_ENCODER / RECORD), "test": scores})

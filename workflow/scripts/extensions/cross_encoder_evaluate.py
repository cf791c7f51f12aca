"""Score the fine-tuned NLI model on the test set."""

from dlstm.corpora.pairs import gold_labels, gold_scores, read_score_range, read_split
from dlstm.metrics.scores import accuracy, relatedness_scores, spread
from dlstm.relatedness.transformer.cross_encoder import CrossEncoder
from dlstm.relatedness.transformer.runs import RECORD
from dlstm.support import paths
from dlstm.support.device import choose_device
from dlstm.support.files import read_json, write_metrics
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    model, test = CrossEncoder.load(paths.CROSS_ENCODER, choose_device(params.device)), read_split("test")
    predicted, labels = model.predict(test, read_score_range())
    scores = relatedness_scores(predicted[None], gold_scores(test))
    scores["entailment_accuracy"] = spread(accuracy(labels[None], gold_labels(test)))
    write_metrics(paths.CROSS_ENCODER_SCORES, {**read_json(paths.CROSS_ENCODER / RECORD), "test": scores})


if __name__ == "__main__":
    run_stage(main)

"""Score the `tuned` D-LSTM and its entailment heads on the test set."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import (
    curve,
    read_parses,
    read_score_range,
    read_split,
    write_csv,
    write_predictions,
)
from dlstm.metrics.scores import accuracy, relatedness_scores, spread
from dlstm.siamese.dataset import Dataset
from dlstm.siamese.tuned import Heads, Tuned
from dlstm.support.records import write_metrics
from dlstm.text.pairs import gold_labels, gold_scores
from dlstm.text.vectors import WordVectors


def main(params: Params) -> None:
    tuned, pairs = Tuned.load(paths.TUNED), read_split("test")
    run, checkpoint = tuned.run, tuned.run.checkpoint
    predicted = tuned.predict(Dataset.load(paths.encoded("test")), read_score_range())
    write_predictions(paths.TUNED_RELATEDNESS, {"tuned": predicted}, checkpoint.seeds, pairs)
    scores = relatedness_scores(predicted, gold_scores(pairs))
    if pairs[0].entailment:
        parses, vectors = read_parses(paths.PARSES), WordVectors.load(paths.WORD_VECTORS)
        labels = Heads(paths.TUNED_HEADS, checkpoint, parses, vectors).predict(pairs)
        write_predictions(paths.TUNED_ENTAILMENT, {"tuned": labels}, checkpoint.seeds, pairs)
        scores["entailment_accuracy"] = spread(accuracy(labels, gold_labels(pairs)))
    write_metrics(
        paths.TUNED_SCORES, {"test": scores, "dev_pearson": run.best_dev_pearson, "device": checkpoint.device}
    )
    write_csv(paths.EXPORTED_PLOT, curve(run.dev_pearson[[run.best_model]])[["epoch", "dev_pearson"]])

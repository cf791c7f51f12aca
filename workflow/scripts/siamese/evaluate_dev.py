"""Score the headline models on the development pairs."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_encoded, read_score_range, read_split, write_predictions
from dlstm.metrics.scores import CORRELATIONS, relatedness_scores
from dlstm.siamese.checkpoint import Checkpoint, Run
from dlstm.siamese.scoring import predict
from dlstm.support.records import write_metrics
from dlstm.text.pairs import gold_scores


def main(params: Params) -> None:
    pairs, data = read_split("dev"), read_encoded("dev")["dev"]
    models = {model: Checkpoint.load(paths.chosen(model)) for model in ("malstm", "dlstm")}
    models["tuned"] = Run.load(
        paths.TUNED
    ).checkpoint  # without its calibration, which was fitted to these pairs
    predictions = {
        model: predict(checkpoint, data, read_score_range()) for model, checkpoint in models.items()
    }
    write_predictions(paths.DEV_PREDICTIONS, predictions, models["tuned"].seeds, pairs)
    scores = {
        model: relatedness_scores(predicted, gold_scores(pairs)) for model, predicted in predictions.items()
    }
    write_metrics(
        paths.DEV_SCORES,
        {model: {f"dev_{name}": scores[model][name] for name in CORRELATIONS} for model in scores},
    )

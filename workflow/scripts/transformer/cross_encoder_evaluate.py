"""Score the fine-tuned NLI model on the test set."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.predictions import Predicted, write_predictions
from dlstm.lab.steps.scoring import spreads
from dlstm.lab.steps.stored import read_score_range, read_split
from dlstm.lab.steps.transformer_runs import RECORD
from dlstm.lab.training.cross_encoder import CrossEncoder
from dlstm.support.device import choose_device
from dlstm.support.records import read_json, write_metrics


def main(params: Params) -> None:
    model, test = CrossEncoder.load(paths.CROSS_ENCODER, choose_device(params.device)), read_split("test")
    predicted, labels = model.predict(test, read_score_range())
    found = Predicted([params.cross_encoder.seed], predicted[None], labels[None])
    write_predictions(paths.CROSS_ENCODER_PREDICTIONS, {"cross_encoder": {"test": found}}, {"test": test})
    scores = spreads(found, test)
    write_metrics(paths.CROSS_ENCODER_SCORES, {**read_json(paths.CROSS_ENCODER / RECORD), "test": scores})

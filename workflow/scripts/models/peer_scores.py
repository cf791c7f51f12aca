"""Compare the peers and the paper's models with `tuned`, on the test pairs."""

from dlstm.corpora.pairs import gold_scores, texts_of
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.peers import dev_scores, read_peers
from dlstm.lab.workflow.predictions import read_predictions
from dlstm.lab.workflow.stored import read_split
from dlstm.models.evaluation import Prediction, evaluate
from dlstm.siamese.sweep import read_choice
from dlstm.support.params import Params
from dlstm.support.records import write_metrics


def main(params: Params) -> None:
    rows, test = {}, read_split("test")
    if peers := read_peers(paths.PEER_PREDICTIONS, "test"):
        sweep = read_predictions(paths.SWEEP_PREDICTIONS)
        ours = {model: sweep[point.name] for model, point in read_choice(paths.CHOICE).items()}
        ours |= read_predictions(paths.TUNED_RELATEDNESS)
        predictions = {model: Prediction(scores) for model, scores in ours.items()} | peers
        labels = [pair.entailment for pair in test]
        rows = evaluate(
            predictions, texts_of(test), gold_scores(test), labels, "tuned", params.compare, params.metric
        )
        on_dev = {
            model: Prediction(scores) for model, scores in read_predictions(paths.DEV_PREDICTIONS).items()
        }
        for name, scores in dev_scores(
            on_dev | read_peers(paths.PEER_PREDICTIONS, "dev"), read_split("dev")
        ).items():
            rows[name] |= scores
    write_metrics(paths.PEER_SCORES, {"pairs": len(test), "models": rows})

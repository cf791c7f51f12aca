"""Compare the peers and the paper's models with `tuned`, on the test pairs."""

from dlstm.evaluation import Prediction, evaluate
from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.peers import dev_scores, read_peers
from dlstm.lab.steps.stored import read_predictions, read_split
from dlstm.siamese.sweep import read_choice
from dlstm.support.records import write_metrics
from dlstm.text.pairs import gold_scores, texts_of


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

"""Predict with the headline models on the development pairs."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.predictions import write_group
from dlstm.lab.steps.scoring import spreads
from dlstm.lab.steps.stored import read_sets
from dlstm.lab.steps.systems import by_network, training_pairs
from dlstm.metrics.scores import CORRELATIONS
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.tuned import Tuned
from dlstm.support.records import write_metrics


def main(params: Params) -> None:
    sets, learned = read_sets("dev"), training_pairs("pretrained" in params.starts)
    systems = {
        model: by_network(Checkpoint.load(paths.chosen(model)), sets, learned)
        for model in ("malstm", "dlstm")
    }
    systems["tuned"] = by_network(Tuned.load(paths.TUNED), sets, training_pairs())
    write_group("headline", systems, sets)
    scores = {model: spreads(own["dev"], sets["dev"]) for model, own in systems.items()}
    write_metrics(
        paths.DEV_SCORES,
        {model: {f"dev_{name}": scores[model][name] for name in CORRELATIONS} for model in scores},
    )

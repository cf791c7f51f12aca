"""Fine-tune the NLI model on the training pairs."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_score_range, read_split
from dlstm.lab.steps.transformer_runs import RECORD
from dlstm.lab.training.cross_encoder import CrossEncoder
from dlstm.metrics.scores import accuracy, pearson
from dlstm.support.device import choose_device
from dlstm.support.files import atomic
from dlstm.support.records import write_metrics
from dlstm.text.pairs import gold_labels, gold_scores


def main(params: Params) -> None:
    device, dev = choose_device(params.device), read_split("dev")
    model = CrossEncoder(paths.NLI_MODEL, device)
    model.fit(read_split("train"), read_score_range(), params.cross_encoder)
    scores, labels = model.predict(dev, read_score_range())
    record = {
        "dev_pearson": float(pearson(scores, gold_scores(dev))),
        "dev_accuracy": float(accuracy(labels, gold_labels(dev))),
        "device": device,
    }
    with atomic(paths.CROSS_ENCODER) as folder:
        model.save(folder)
        write_metrics(folder / RECORD, record)

"""Fine-tune the NLI model on the training pairs."""

from dlstm.corpora.pairs import gold_labels, gold_scores
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.stored import read_score_range, read_split
from dlstm.lab.workflow.transformer_runs import RECORD
from dlstm.metrics.scores import accuracy, pearson
from dlstm.support.device import choose_device
from dlstm.support.files import atomic
from dlstm.support.params import Params
from dlstm.support.records import write_metrics
from dlstm.transformer.cross_encoder import CrossEncoder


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

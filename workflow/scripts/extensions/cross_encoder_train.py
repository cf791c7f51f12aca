"""Fine-tune the NLI model on the training pairs."""

from dlstm.corpora.pairs import gold_labels, gold_scores, read_score_range, read_split
from dlstm.metrics.scores import accuracy, pearson
from dlstm.relatedness.transformer.cross_encoder import CrossEncoder
from dlstm.relatedness.transformer.runs import RECORD
from dlstm.support import paths
from dlstm.support.device import choose_device
from dlstm.support.files import atomic, write_metrics
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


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


if __name__ == "__main__":
    run_stage(main)

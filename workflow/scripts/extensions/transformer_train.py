"""Fine-tune the encoder with one α and one seed."""

import sys
from pathlib import Path

from dlstm.corpora.pairs import read_score_range, read_split
from dlstm.metrics.scores import pearson
from dlstm.relatedness.transformer.runs import NETWORK, RECORD
from dlstm.relatedness.transformer.training import Examples, fine_tune
from dlstm.support import paths
from dlstm.support.device import choose_device
from dlstm.support.files import atomic, write_metrics
from dlstm.support.keys import key_versions
from dlstm.support.params import Params
from dlstm.support.stage import run_stage
from dlstm.text.sentence import read_parses
from dlstm.text.word_vectors import WordVectors


def main(params: Params, alpha: str, seed: int) -> None:
    parses, vectors = read_parses(paths.PARSES), WordVectors.load(paths.WORD_VECTORS)
    data, dev = (Examples.of(read_split(split), parses, vectors) for split in ("train", "dev"))
    scale, settings, device = read_score_range(), params.transformer.training, choose_device(params.device)
    model = fine_tune(
        paths.PRETRAINED_TRANSFORMER, float(alpha), seed, data, scale, settings, params.head, device
    )
    scores, labels = model.predict(dev, scale)
    record = {
        "dev_pearson": float(pearson(scores, dev.scores)),
        "dev_accuracy": float((labels == dev.labels).mean()) if model.head else None,
        "device": device,
        "versions": key_versions(paths.key(Path(sys.argv[0]))),
    }
    with atomic(paths.transformer_run(alpha, seed)) as folder:
        model.save(folder / NETWORK)
        write_metrics(folder / RECORD, record)


if __name__ == "__main__":
    run_stage(main)

"""Write the paper's MaLSTM or D-LSTM as a model folder, with the seed that did best on development data."""

from dataclasses import replace
from pathlib import Path

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.export import add_network, describe, measured, save_model
from dlstm.lab.steps.stored import read_predictions, read_score_range, read_split
from dlstm.models.folder import SVM, TextSetup
from dlstm.siamese.checkpoint import Run
from dlstm.siamese.svm import Classifiers
from dlstm.siamese.sweep import read_choice
from dlstm.siamese.tuned import NO_CALIBRATION, Tuned
from dlstm.support.records import read_json


def main(params: Params, model: str) -> None:
    point, svms = read_choice(paths.CHOICE)[model], Classifiers.load(paths.svms(model))
    run, parser = Run.load(paths.SWEEP / point.name), read_json(paths.PARSE_COUNTS)["parser"]
    best, size = run.best_model, run.checkpoint.input_size
    text = TextSetup(parser=params.parse, parser_version=parser, vectors=params.embeddings, dimension=size)
    network = Tuned(run, [NO_CALIBRATION] * len(run.checkpoint.seeds))

    def write(folder: Path) -> None:
        add_network(folder, network, text, None)
        if svms.labels:
            replace(svms, svms=[svms.svms[best]]).save(folder / SVM)

    scores = read_predictions(paths.SWEEP_PREDICTIONS)[point.name][best]
    labels = read_predictions(paths.entailment_predictions(model))[model][best] if svms.labels else None
    manifest = describe(network, model, params.corpus, read_score_range(), text)
    manifest = measured(manifest, read_split("test"), scores, labels)
    learned = [pair for split in ("pretrain", "train", "dev") for pair in read_split(split)]
    save_model(paths.MODELS / model, manifest, write=write, learned=learned)

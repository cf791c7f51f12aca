"""Write the paper's MaLSTM or D-LSTM as a model folder, with the seed that did best on development data."""

from dataclasses import replace
from pathlib import Path

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.export import add_network, describe, measured, save_model, text_setup
from dlstm.lab.steps.predictions import read_group
from dlstm.lab.steps.stored import read_score_range, read_sets, read_split
from dlstm.models.folder import SVM
from dlstm.siamese.checkpoint import Run
from dlstm.siamese.svm import Classifiers
from dlstm.siamese.sweep import read_choice
from dlstm.siamese.tuned import NO_CALIBRATION, Tuned


def main(params: Params, model: str) -> None:
    run, svms = (
        Run.load(paths.SWEEP / read_choice(paths.CHOICE)[model].name),
        Classifiers.load(paths.svms(model)),
    )
    network, sets = Tuned(run, [NO_CALIBRATION] * len(run.checkpoint.seeds)), read_sets("test")
    text = text_setup(params.parse, params.embeddings, network)

    def write(folder: Path) -> None:
        add_network(folder, network, text, None)
        if svms.labels:
            replace(svms, svms=[svms.svms[run.best_model]]).save(folder / SVM)

    manifest = describe(network, model, params.corpus, read_score_range(), text)
    manifest = measured(manifest, sets["test"], read_group(model, sets)[model]["test"])
    learned = [pair for split in ("pretrain", "train", "dev") for pair in read_split(split)]
    save_model(paths.MODELS / model, manifest, write=write, learned=learned)

"""Write `general` as shipped and as refitted to the training pairs, both with their range and their labels."""

from pathlib import Path

from dlstm.corpora.pairs import texts_of
from dlstm.general.label_training import fit_labeller
from dlstm.general.model import LSTM, NETWORK, Relatedness
from dlstm.general.words import DICTIONARY, TABLE, Language
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.export import save_model
from dlstm.lab.workflow.stored import read_score_range, read_split
from dlstm.models.folder import GENERAL, HEAD, SEEN, Manifest
from dlstm.support.params import Params


def main(params: Params) -> None:
    source, train, seed = paths.SHIPPED_GENERAL, read_split("train"), params.seeds[0]
    language = Language(source)

    def write_labels(folder: Path) -> None:
        if train[0].entailment:
            evidence = Relatedness.load(folder, language).evidence(texts_of(train))
            fit_labeller(language, train, evidence, params.refit.entailment, seed).save(folder / HEAD)

    for name, trained in {GENERAL: source, "refitted": paths.REFITTED}.items():
        manifest = Manifest(kind=GENERAL, name=name, corpus="own", seed=seed, score_range=read_score_range())
        parts = [trained / NETWORK, trained / LSTM, source / DICTIONARY, source / TABLE, source / SEEN]
        learned = train if name != GENERAL or train[0].entailment else []
        save_model(paths.CANDIDATES / name, manifest, parts, write_labels, learned=learned)

"""Write `general` as shipped and as refitted to the training pairs, both with their range and their labels."""

from pathlib import Path

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.export import save_model
from dlstm.lab.steps.stored import read_score_range, read_split
from dlstm.lab.training.labels import fit_labeller
from dlstm.models.folder import GENERAL, HEAD, SEEN, Manifest
from dlstm.models.general.model import LSTM, NETWORK, Relatedness
from dlstm.models.language.words import DICTIONARY, TABLE, Language
from dlstm.text.pairs import texts_of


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

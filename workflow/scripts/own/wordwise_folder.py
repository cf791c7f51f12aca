"""Write the refitted `wordwise` as a model folder, with the range and the labels of the training pairs."""

from pathlib import Path

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.export import save_model
from dlstm.lab.steps.stored import read_score_range, read_split
from dlstm.lab.training.labels import fit_labeller
from dlstm.models.folder import HEAD, SEEN, WORDWISE, Manifest
from dlstm.models.language.words import DICTIONARY, TABLE, Language
from dlstm.models.wordwise.model import ADAPTER, NETWORK, SETUP
from dlstm.support.arrays import load_tensors


def main(params: Params) -> None:
    train, scale, seed = read_split("train"), read_score_range(), params.seeds[0]
    parts = [
        *(paths.SHIPPED_GENERAL / file for file in (DICTIONARY, TABLE)),
        *(paths.SHIPPED_WORDWISE / file for file in (ADAPTER, SETUP, SEEN)),
        paths.REFITTED_WORDWISE / NETWORK,
    ]

    def write_labels(folder: Path) -> None:
        if train[0].entailment:
            evidence = load_tensors(paths.REFITTED_WORDWISE / paths.EVIDENCE)[0]["train"]
            fit_labeller(Language(folder), train, evidence, params.refit.entailment, seed).save(folder / HEAD)

    manifest = Manifest(kind=WORDWISE, name=WORDWISE, corpus="own", seed=seed, score_range=scale)
    save_model(paths.CANDIDATES / WORDWISE, manifest, parts, write_labels, learned=train)

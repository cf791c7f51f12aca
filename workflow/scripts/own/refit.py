"""Write `general` as shipped and as refitted to the training pairs, both with their range and their labels."""

import shutil

from dlstm.corpora.pairs import read_score_range, read_split
from dlstm.general.model import LABELLER, Relatedness
from dlstm.general.refitting import fit_labeller, refit
from dlstm.general.words import DICTIONARY, TABLE, Language
from dlstm.inference.folder import GENERAL, SHIPPED, GeneralManifest, write_manifest
from dlstm.support import paths
from dlstm.support.files import atomic
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    source, train, scale, seed = SHIPPED / GENERAL, read_split("train"), read_score_range(), params.seeds[0]
    shipped = Relatedness.load(source, Language(source))
    for name, model in {
        GENERAL: shipped,
        "refitted": refit(shipped, train, scale, params.refit, seed),
    }.items():
        with atomic(paths.CANDIDATES / name) as folder:
            model.save(folder)
            for file in (DICTIONARY, TABLE):
                shutil.copyfile(source / file, folder / file)
            if train[0].entailment:
                fit_labeller(model, train, params.refit.entailment, seed).save(folder / LABELLER)
            write_manifest(
                folder, GeneralManifest(kind="general", name=name, corpus="own", seed=seed, score_range=scale)
            )


if __name__ == "__main__":
    run_stage(main)

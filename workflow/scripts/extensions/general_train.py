"""Train `general`, and write it as a model folder."""

import shutil

from dlstm.general.corpora import SCORE_RANGE, read_corpora
from dlstm.general.model import LABELLER
from dlstm.general.training import fit_general
from dlstm.general.words import Language
from dlstm.inference.folder import GeneralManifest, write_manifest
from dlstm.support import paths
from dlstm.support.files import atomic, write_metrics
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    train, dev = (read_corpora(paths.general_pairs(split)) for split in ("train", "dev"))
    relatedness, labeller, figures = fit_general(Language(paths.LANGUAGE), train, dev, params.general)
    corpus = "stsb and sick" if params.corpus == "sick" else params.corpus
    with atomic(paths.GENERAL) as folder:
        shutil.copytree(paths.LANGUAGE, folder)
        relatedness.save(folder)
        labeller.save(folder / LABELLER)
        write_manifest(
            folder,
            GeneralManifest(
                kind="general",
                name="general",
                corpus=corpus,
                seed=params.general.seed,
                score_range=SCORE_RANGE,
            ),
        )
    write_metrics(paths.GENERAL_DEV, figures)


if __name__ == "__main__":
    run_stage(main)

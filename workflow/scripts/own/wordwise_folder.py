"""Write the refitted `wordwise` as a model folder, with the range and the labels of the training pairs."""

import shutil

from dlstm.corpora.pairs import texts_of
from dlstm.general.labels import EntailmentLabeller
from dlstm.general.words import DICTIONARY, TABLE, Language
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.stored import read_score_range, read_split
from dlstm.models.folder import HEAD, SEEN, WORDWISE, GeneralManifest, write_manifest
from dlstm.models.seen import add_seen
from dlstm.support.arrays import load_tensors
from dlstm.support.files import atomic
from dlstm.support.params import Params
from dlstm.wordwise.model import ADAPTER, NETWORK, SETUP


def main(params: Params) -> None:
    train, scale, seed = read_split("train"), read_score_range(), params.seeds[0]
    sources = {
        paths.SHIPPED_GENERAL: (DICTIONARY, TABLE),
        paths.SHIPPED_WORDWISE: (ADAPTER, SETUP, SEEN),
        paths.REFITTED_WORDWISE: (NETWORK,),
    }
    with atomic(paths.CANDIDATES / WORDWISE) as folder:
        folder.mkdir()
        for source, files in sources.items():
            for file in files:
                shutil.copyfile(source / file, folder / file)
        if train[0].entailment:
            evidence = load_tensors(paths.REFITTED_WORDWISE / paths.EVIDENCE)[0]["train"]
            labeller = EntailmentLabeller.fit(
                Language(folder), train, evidence, params.refit.entailment, seed
            )
            labeller.save(folder / HEAD)
        add_seen(folder, texts_of(train))
        write_manifest(
            folder,
            GeneralManifest(kind="wordwise", name=WORDWISE, corpus="own", seed=seed, score_range=scale),
        )

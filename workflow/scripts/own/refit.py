"""Write `general` as shipped and as refitted to the training pairs, both with their range and their labels."""

import shutil

from dlstm.corpora.pairs import texts_of
from dlstm.general.labels import EntailmentLabeller
from dlstm.general.model import Relatedness
from dlstm.general.words import DICTIONARY, TABLE, Language
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.stored import read_score_range, read_split
from dlstm.models.folder import GENERAL, HEAD, SEEN, GeneralManifest, write_manifest
from dlstm.models.seen import add_seen
from dlstm.support.files import atomic
from dlstm.support.params import Params


def main(params: Params) -> None:
    source, train, scale, seed = (
        paths.SHIPPED_GENERAL,
        read_split("train"),
        read_score_range(),
        params.seeds[0],
    )
    language = Language(source)
    for name, trained in {GENERAL: source, "refitted": paths.REFITTED}.items():
        model = Relatedness.load(trained, language)
        with atomic(paths.CANDIDATES / name) as folder:
            model.save(folder)
            for file in (DICTIONARY, TABLE, SEEN):
                shutil.copyfile(source / file, folder / file)
            if train[0].entailment:
                evidence = model.evidence(texts_of(train))
                EntailmentLabeller.fit(language, train, evidence, params.refit.entailment, seed).save(
                    folder / HEAD
                )
            if name != GENERAL or train[0].entailment:
                add_seen(folder, texts_of(train))
            write_manifest(
                folder, GeneralManifest(kind="general", name=name, corpus="own", seed=seed, score_range=scale)
            )

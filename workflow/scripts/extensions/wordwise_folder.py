"""Write `wordwise` or `multilingual` as a model folder."""

import shutil

from dlstm.corpora.general import LABELLED, SCORED, joined
from dlstm.corpora.pairs import SICK_RANGE, texts_of
from dlstm.general.words import DICTIONARY, TABLE
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.stored import read_corpora
from dlstm.models.folder import HEAD, GeneralManifest, write_manifest
from dlstm.models.seen import add_seen
from dlstm.support.files import atomic
from dlstm.support.params import Params
from dlstm.support.records import sha256, write_json
from dlstm.wordwise.model import ADAPTER, NETWORK, SETUP, Setup


def main(params: Params, name: str) -> None:
    is_english = name == "wordwise"
    settings = params.wordwise if is_english else params.multilingual
    language = {file: sha256(paths.LANGUAGE / file) for file in (DICTIONARY, TABLE) if is_english}
    learned = joined(*(read_corpora(paths.general_pairs(split)) for split in ("train", "dev")))
    corpora = dict.fromkeys(SCORED + LABELLED * is_english)
    with atomic(paths.packaged(name)) as folder:
        write_json(
            folder / SETUP,
            Setup(encoder=settings.encoder, layers=settings.layers, language=language).model_dump(),
        )
        shutil.copyfile(paths.wordwise_adapter(name), folder / ADAPTER)
        shutil.copyfile(paths.wordwise_networks(name) / NETWORK, folder / NETWORK)
        if is_english:
            shutil.copytree(paths.WORDWISE_LABELS, folder / HEAD)
        add_seen(folder, [texts for corpus in corpora for texts in texts_of(learned[corpus])])
        corpus = "stsb and sick" if params.corpus == "sick" else params.corpus
        write_manifest(
            folder,
            GeneralManifest(
                kind="wordwise", name=name, corpus=corpus, seed=settings.seed, score_range=SICK_RANGE
            ),
        )

"""Train the head of `accurate`, and write it as a model folder."""

from dlstm.corpora.general import scored
from dlstm.corpora.pairs import SICK_RANGE, texts_of
from dlstm.general.model import Relatedness
from dlstm.general.words import DICTIONARY, TABLE, Language
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.stored import read_corpora
from dlstm.models.folder import GeneralManifest, write_manifest
from dlstm.models.seen import add_seen
from dlstm.support.arrays import load_tensors
from dlstm.support.files import atomic
from dlstm.support.params import Params
from dlstm.support.records import sha256, write_json, write_metrics
from dlstm.transformer import accurate
from dlstm.transformer.accurate_training import fit_accurate


def main(params: Params) -> None:
    train, edits, dev = (
        (read_corpora(paths.accurate_pairs(split)), load_tensors(paths.signals(split))[0])
        for split in ("train", "edits", "dev")
    )
    general = Relatedness.load(paths.GENERAL_NETWORKS, Language(paths.LANGUAGE))
    relatedness, cosine, figures = fit_accurate(general, train, edits, dev, params.accurate)
    setup = accurate.Setup(
        encoder=params.pretrained.encoder,
        nli=params.pretrained.nli,
        contradiction_cosine=cosine,
        language={name: sha256(paths.LANGUAGE / name) for name in (DICTIONARY, TABLE)},
    )
    corpus = "stsb and sick" if params.corpus == "sick" else params.corpus
    with atomic(paths.ACCURATE) as folder:
        relatedness.save(folder)
        write_json(folder / accurate.SETUP, setup.model_dump())
        for split in ("train", "dev"):  # its LSTM is that of `general`
            add_seen(folder, texts_of(scored(read_corpora(paths.general_pairs(split)))))
        write_manifest(
            folder,
            GeneralManifest(
                kind="accurate",
                name="accurate",
                corpus=corpus,
                seed=params.accurate.seed,
                score_range=SICK_RANGE,
            ),
        )
    write_metrics(paths.ACCURATE_DEV, figures)

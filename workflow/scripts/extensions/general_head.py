"""Fit the labels of `general`, measure it on the development pairs, and write it as a model folder."""

import shutil

import numpy as np

from dlstm.corpora.general import OTHER_DEV, SCORED, joined, scored
from dlstm.corpora.pairs import SICK_RANGE, Corpora, gold_labels, gold_scores, texts_of
from dlstm.general.label_edits import label_edits
from dlstm.general.labels import EntailmentLabeller
from dlstm.general.model import Relatedness
from dlstm.general.words import Language
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.stored import read_corpora, read_pairs
from dlstm.metrics.scores import accuracy, pearson
from dlstm.models.folder import HEAD, GeneralManifest, write_manifest
from dlstm.models.seen import add_seen
from dlstm.support.files import atomic
from dlstm.support.params import Params
from dlstm.support.records import write_metrics


def main(params: Params) -> None:
    train, dev = (read_corpora(paths.general_pairs(split)) for split in ("train", "dev"))
    language, edits, seed = Language(paths.LANGUAGE), read_pairs(paths.GENERAL_EDITS), params.general.seed
    edits += label_edits(language, train, params.general.label_edits, seed)
    trial, final = (
        Relatedness.load(folder, language) for folder in (paths.GENERAL_TRIAL, paths.GENERAL_NETWORKS)
    )

    def labeller(model: Relatedness, corpora: Corpora) -> EntailmentLabeller:
        pairs = [*corpora["sick"], *edits]
        return EntailmentLabeller.fit(
            language, pairs, model.evidence(texts_of(pairs)), params.general.entailment, seed
        )

    evidence = {name: trial.evidence(texts_of(dev[name])) for name in (*SCORED, *OTHER_DEV)}
    figures = {
        f"{name}_pearson": float(pearson(evidence[name][:, 0], gold_scores(dev[name])))
        for name in (*SCORED, *OTHER_DEV)
    }
    labels = labeller(trial, train).predict(language, texts_of(dev["sick"]), evidence["sick"])
    figures["sick_accuracy"] = float(accuracy(np.array(labels), gold_labels(dev["sick"])))
    write_metrics(paths.GENERAL_DEV, figures)

    corpus = "stsb and sick" if params.corpus == "sick" else params.corpus
    with atomic(paths.GENERAL) as folder:
        shutil.copytree(paths.LANGUAGE, folder)
        final.save(folder)
        labeller(final, joined(train, dev)).save(folder / HEAD)
        add_seen(folder, texts_of(scored(joined(train, dev))))
        write_manifest(
            folder,
            GeneralManifest(kind="general", name="general", corpus=corpus, seed=seed, score_range=SICK_RANGE),
        )

"""Fit the labels of `general`, measure it on the development pairs, and write it as a model folder."""

from dlstm.lab import paths
from dlstm.lab.corpora.general import joined, scored
from dlstm.lab.params import Params
from dlstm.lab.steps.export import describe_packaged, save_model
from dlstm.lab.steps.stored import read_corpora, read_pairs
from dlstm.lab.training.label_edits import label_edits
from dlstm.lab.training.labels import fit_general_labels
from dlstm.models.folder import GENERAL, HEAD
from dlstm.models.general.model import Relatedness
from dlstm.models.language.words import Language
from dlstm.support.records import write_metrics


def main(params: Params) -> None:
    train, dev = (read_corpora(paths.general_pairs(split)) for split in ("train", "dev"))
    language, edits, seed = Language(paths.LANGUAGE), read_pairs(paths.GENERAL_EDITS), params.general.seed
    edits += label_edits(language, train, params.general.label_edits, seed)
    trial, final = (Relatedness.load(own, language) for own in (paths.GENERAL_TRIAL, paths.GENERAL_NETWORKS))
    labeller, figures = fit_general_labels(trial, final, train, dev, edits, params.general.entailment, seed)
    write_metrics(paths.GENERAL_DEV, figures)
    save_model(
        paths.packaged(GENERAL),
        describe_packaged(GENERAL, GENERAL, params.corpus, seed),
        [*paths.LANGUAGE.iterdir(), *paths.GENERAL_NETWORKS.iterdir()],
        lambda folder: labeller.save(folder / HEAD),
        learned=scored(joined(train, dev)),
    )

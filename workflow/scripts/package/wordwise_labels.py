"""Learn the labels of `wordwise`: once without the development pairs, which measure them."""

import numpy as np

from dlstm.lab import paths
from dlstm.lab.corpora.general import LABELLED
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_corpora
from dlstm.lab.training.labels import fit_labeller
from dlstm.metrics.scores import accuracy
from dlstm.models.folder import HEAD
from dlstm.models.general.labels import EntailmentLabeller
from dlstm.models.language.words import Language
from dlstm.support.arrays import load_tensors
from dlstm.support.files import atomic
from dlstm.support.records import write_metrics
from dlstm.text.pairs import gold_labels, texts_of


def main(params: Params) -> None:
    folder, language = paths.wordwise_networks("wordwise"), Language(paths.LANGUAGE)
    parts = read_corpora(folder)
    evidence = {part: load_tensors(folder / f"{part}.safetensors")[0] for part in parts}
    last = slice(-params.wordwise_labels.snli_pairs, None)
    parts = {**parts, "train-snli": parts["train-snli"][last]}
    evidence["train-snli"] = {network: rows[last] for network, rows in evidence["train-snli"].items()}

    def fit(network: str, names: list[str]) -> EntailmentLabeller:
        pairs = [pair for name in names for pair in parts[name]]
        rows = np.vstack([evidence[name][network] for name in names])
        return fit_labeller(language, pairs, rows, params.wordwise_labels, params.wordwise.seed)

    trial, figures = fit("trial", [part for part in parts if not part.startswith("dev")]), {}
    for corpus in LABELLED:
        pairs, rows = parts[f"dev-{corpus}"], evidence[f"dev-{corpus}"]["trial"]
        labels = np.array(trial.predict(language, texts_of(pairs), rows))
        figures[f"{corpus}_accuracy"] = float(accuracy(labels, gold_labels(pairs)))
    write_metrics(paths.WORDWISE_LABELS_DEV, figures)
    with atomic(paths.WORDWISE_LABELS) as partial:
        fit("final", list(parts)).save(partial / HEAD)

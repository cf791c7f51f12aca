"""Fit the labels of `general` and `wordwise`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dlstm.lab.corpora.general import OTHER_DEV, SCORED
from dlstm.learning.lexicon import Lexicon
from dlstm.learning.settings import GeneralEntailmentSettings
from dlstm.learning.stacker import Stacker
from dlstm.learning.trees import narrowed
from dlstm.metrics.scores import accuracy, pearson
from dlstm.models.general.labels import EntailmentLabeller, differences, with_kinds
from dlstm.models.general.model import Relatedness
from dlstm.models.language.contrast import contrasts
from dlstm.models.language.words import Language
from dlstm.support.arrays import Array
from dlstm.text.pairs import Corpora, Pair, gold_labels, gold_scores, texts_of

LEAST_WEIGHT = 0.02  # a word with less is left out, to keep the package small


def fit_labeller(
    language: Language, pairs: Sequence[Pair], evidence: Array, settings: GeneralEntailmentSettings, seed: int
) -> EntailmentLabeller:
    found, labels = contrasts(language, texts_of(pairs)), gold_labels(pairs).tolist()
    stacker = Stacker.fit(differences(found), with_kinds(evidence, found), labels, settings, seed)
    keys, weights, bias = stacker.lexicon.keys, stacker.lexicon.weights, stacker.lexicon.bias
    matters = np.abs(weights).max(1) >= LEAST_WEIGHT
    lexicon = Lexicon(keys[matters], weights[matters].astype(np.float16), bias)
    return EntailmentLabeller(replace(stacker, lexicon=lexicon, trees=narrowed(stacker.trees)))


def fit_general_labels(
    trial: Relatedness,
    final: Relatedness,
    train: Corpora,
    dev: Corpora,
    edits: Sequence[Pair],
    settings: GeneralEntailmentSettings,
    seed: int,
) -> tuple[EntailmentLabeller, dict[str, float]]:
    """Those of `final`, and the figures of `trial` on the development pairs, which it has not learned from."""

    def fit(model: Relatedness, pairs: Sequence[Pair]) -> EntailmentLabeller:
        return fit_labeller(model.language, pairs, model.evidence(texts_of(pairs)), settings, seed)

    evidence = {name: trial.evidence(texts_of(dev[name])) for name in (*SCORED, *OTHER_DEV)}
    figures = {
        f"{name}_pearson": float(pearson(rows[:, 0], gold_scores(dev[name])))
        for name, rows in evidence.items()
    }
    labels = fit(trial, [*train["sick"], *edits]).predict(
        trial.language, texts_of(dev["sick"]), evidence["sick"]
    )
    figures["sick_accuracy"] = float(accuracy(np.array(labels), gold_labels(dev["sick"])))
    return fit(final, [*train["sick"], *dev["sick"], *edits]), figures

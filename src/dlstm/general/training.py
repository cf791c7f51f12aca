"""Fit `general` and `accurate`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from dlstm.corpora.pairs import Pair, gold_labels, gold_scores
from dlstm.general import accurate
from dlstm.general.block import Block
from dlstm.general.corpora import SCORED, Corpora, edited_pairs, scored, targets_of, texts_of
from dlstm.general.entailment import Labeller
from dlstm.general.lstm import Lstm
from dlstm.general.model import Relatedness, contrasts
from dlstm.general.network_training import train_network
from dlstm.general.refitting import fit_labeller
from dlstm.general.words import Language
from dlstm.metrics.scores import pearson
from dlstm.relatedness.checkpoint import LSTM
from dlstm.relatedness.dataset import Dataset, Sentences
from dlstm.relatedness.tuned import train_tuned
from dlstm.support.arrays import Array
from dlstm.support.params import AccurateSettings, AlignmentNetworkSettings, GeneralSettings

Signalled = tuple[Corpora, Mapping[str, Array]]  # the pairs, and the transformers' signals for them


def fit_network(
    language: Language,
    real: Sequence[Pair],
    edits: Sequence[Pair],
    extras: Array | None,
    settings: AlignmentNetworkSettings,
    seed: int,
) -> dict[str, Array]:
    """An edited pair's score is only the most that it should get. `extras` has the real pairs' rows first."""
    pairs = [*real, *edits]
    targets = targets_of(pairs)
    bounds = np.column_stack([targets * (np.arange(len(pairs)) < len(real)), targets])
    extras = np.empty((len(pairs), 0)) if extras is None else extras
    return train_network(*Block.of_pairs(language, texts_of(pairs)), extras, bounds, settings, seed)


def fit_general(
    language: Language, train: Corpora, dev: Corpora, settings: GeneralSettings
) -> tuple[Relatedness, Labeller, dict[str, float]]:
    """The figures are of a fit to the training pairs. The model is then fitted to the development pairs too."""
    seed, edits = settings.seed, edited_pairs(language, train, settings.edits, settings.seed)
    data, held_out = _dataset(language, scored(train) + edits), _dataset(language, scored(dev))
    tuned = train_tuned(data, held_out, LSTM, settings.lstm, [seed], "cpu")
    lstm = Lstm(tuned.run.checkpoint.weights[0], settings.lstm.alpha, tuned.calibrations[0])

    def fit(corpora: Corpora) -> tuple[Relatedness, Labeller]:
        weights = fit_network(language, scored(corpora), edits, None, settings.network, seed)
        model = Relatedness(language, weights, lstm, settings.lstm_share, settings.cosine_share)
        return model, fit_labeller(
            model, [*corpora["sick"], *edits[::2]], settings.entailment, seed, corpora["snli"]
        )

    model, labeller = fit(train)
    evidence = {name: model.evidence(texts_of(dev[name])) for name in SCORED}
    figures = {
        f"{name}_pearson": float(pearson(evidence[name][:, 0], gold_scores(dev[name]))) for name in SCORED
    }
    labels = labeller.predict(contrasts(language, texts_of(dev["sick"])), evidence["sick"])
    figures["sick_accuracy"] = float(np.mean(np.array(labels) == [pair.entailment for pair in dev["sick"]]))
    return *fit({name: [*train[name], *dev[name]] for name in train}), figures


def fit_accurate(
    general: Relatedness, train: Signalled, edits: Signalled, dev: Signalled, settings: AccurateSettings
) -> tuple[Relatedness, float, dict[str, float]]:
    """The model, the cosine that a contradiction needs, and figures as `fit_general` gives them."""

    def fit(*splits: Signalled) -> Relatedness:
        real = [pair for corpora, _ in splits for pair in scored(corpora)]
        signals = np.concatenate([*(own[name] for _, own in splits for name in SCORED), edits[1]["edits"]])
        extras = accurate.extras(signals)
        weights = fit_network(
            general.language, real, edits[0]["edits"], extras, settings.network, settings.seed
        )
        return replace(general, weights=weights, lstm_share=settings.lstm_share, cosine_share=0)

    model, (corpora, signals), figures = fit(train), dev, {}
    for name in SCORED:
        predicted = model.evidence(texts_of(corpora[name]), accurate.extras(signals[name]))[:, 0]
        figures[f"{name}_pearson"] = float(pearson(predicted, gold_scores(corpora[name])))
    cosine = accurate.choose_cosine(
        [(signals[name], gold_labels(corpora[name])) for name in ("sick", "snli")]
    )
    return fit(train, dev), cosine, figures


def _dataset(language: Language, pairs: Sequence[Pair]) -> Dataset:
    block, indices = Block.of_pairs(language, texts_of(pairs))
    sentences = Sentences(block.vectors.astype(np.float32), block.rows, block.rows > 0, block.starts)
    return Dataset(sentences, indices, targets_of(pairs).astype(np.float32))

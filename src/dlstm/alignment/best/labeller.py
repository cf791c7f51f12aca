"""Labels and scores from lexical features together with the joint model's recurrent ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dlstm.alignment.best.features import leftover_features, segment_features, word_features
from dlstm.alignment.best.linker import Example, Hinter, Lessons
from dlstm.alignment.joint.data import Segments, relabel
from dlstm.alignment.joint.model import JointModel
from dlstm.alignment.settings import BestSettings, JointSettings
from dlstm.learning.lexicon import Lexicon
from dlstm.learning.perceptron import Perceptron, pair_inputs
from dlstm.learning.trees import Trees
from dlstm.support.arrays import Array
from dlstm.text.chunked import ChunkedPair, Link
from dlstm.text.vectors import WordVectors

LABELS = ("EQUI", "SPE1", "SPE2", "SIMI", "REL", "OPPO")
MIRRORED_LABELS = {"SPE1": "SPE2", "SPE2": "SPE1"}


@dataclass(frozen=True)
class Labeller:
    joint: JointModel
    lexicon: Lexicon
    perceptron: Perceptron
    labels: Trees
    scores: Trees

    @classmethod
    def fit(
        cls,
        examples: Sequence[Example],
        folds: Array,
        vectors: WordVectors,
        settings: BestSettings,
        seed: int,
        device: str,
        lessons: Lessons | None = None,
    ) -> tuple["Labeller", Trees]:
        """Also a control: the same trees on the same links, with the joint model's outputs alone."""
        data = Segments.build([pair for pair, _ in examples], vectors)
        link_folds = folds[data.owners]
        joint_settings = JointSettings(epochs=settings.joint_epochs, batch_size=50)
        present = np.unique(link_folds)
        per_fold = JointModel("lstm", vectors.dimension, joint_settings, [seed] * len(present), device)
        per_fold.fit(data, [np.flatnonzero(link_folds != fold) for fold in present])
        own_models = np.searchsorted(present, link_folds)
        recurrent = np.tile(_recurrent(per_fold, data)[own_models, np.arange(len(link_folds))], (2, 1))
        joint = JointModel("lstm", vectors.dimension, joint_settings, [seed], device).fit(data)

        # Every link is also learnt with its sentences swapped, which turns SPE1 into SPE2.
        both = _both_ways(examples)
        numbers, directions, names = _features(both, vectors)
        targets, both_folds = _targets(both), np.tile(link_folds, 2)
        scores = np.tile(data.scores, 2)
        lexicon, lexical = Lexicon.cross_fit(names, targets, len(LABELS), settings.lexicon_c, both_folds)
        perceptron, neural = Perceptron.cross_fit(
            numbers, directions, targets, len(LABELS), both_folds, settings.perceptron, seed
        )
        features = np.column_stack([numbers, lexical, neural, recurrent])
        # Each tree gets all five outputs: the share of features that suits hundreds would leave it one.
        whole = settings.label_trees.model_copy(update={"feature_share": 1.0})
        control = Trees.fit(recurrent, targets, "multiclass", whole, seed, len(LABELS))
        if lessons:
            features = np.vstack([features, _inputs(joint, lexicon, perceptron, lessons.drills, vectors)])
            both += _both_ways(lessons.drills)
            features = np.vstack([_hinted(features, both, hinter) for hinter in lessons.hinters])
            both *= len(lessons.hinters)
            targets = _targets(both)
            scores = np.array([link.score for pair, _ in both for link in pair.aligned])
        graded = targets != LABELS.index("EQUI")  # EQUI is 5 by definition
        graded |= not graded.any()
        label_trees = Trees.fit(features, targets, "multiclass", settings.label_trees, seed, len(LABELS))
        score_trees = Trees.fit(features[graded], scores[graded], "regression", settings.label_trees, seed)
        return cls(joint, lexicon, perceptron, label_trees, score_trees), control

    def label_by(self, control: Trees, pairs: list[ChunkedPair], vectors: WordVectors) -> list[ChunkedPair]:
        """The same links and scores, with the control's labels."""
        if not (links := [link for pair in pairs for link in pair.aligned]):
            return pairs
        probabilities = control.predict(_recurrent(self.joint, Segments.build(pairs, vectors))[0])
        return relabel(
            pairs, (LABELS[index] for index in probabilities.argmax(1)), (link.score or 0 for link in links)
        )

    def label(
        self, examples: Sequence[Example], vectors: WordVectors, hinter: Hinter | None = None
    ) -> list[ChunkedPair]:
        pairs = [pair for pair, _ in examples]
        if not any(pair.aligned for pair in pairs):
            return pairs
        inputs = _inputs(self.joint, self.lexicon, self.perceptron, examples, vectors)
        features = _hinted(inputs, _both_ways(examples), hinter)
        forward, backward = np.split(self.labels.predict(features), 2)
        mirrored = [LABELS.index(MIRRORED_LABELS.get(label, label)) for label in LABELS]
        probabilities = forward + backward[:, mirrored]
        scores = self.scores.predict(features).reshape(2, -1).mean(0)
        return relabel(pairs, (LABELS[index] for index in probabilities.argmax(1)), scores)


def _targets(examples: Sequence[Example]) -> Array:
    return np.array([LABELS.index(link.relation) for pair, _ in examples for link in pair.aligned])


def _inputs(
    joint: JointModel,
    lexicon: Lexicon,
    perceptron: Perceptron,
    examples: Sequence[Example],
    vectors: WordVectors,
) -> Array:
    """What the trees read of each link, and then of each mirrored link."""
    recurrent = _recurrent(joint, Segments.build([pair for pair, _ in examples], vectors))[0]
    numbers, directions, names = _features(_both_ways(examples), vectors)
    neural = perceptron.predict(numbers, directions)
    return np.column_stack([numbers, lexicon.predict(names), neural, np.tile(recurrent, (2, 1))])


def _hinted(features: Array, examples: Sequence[Example], hinter: Hinter | None) -> Array:
    if not hinter:
        return features
    hints = [
        hinter(evidence, *zip(*(link.sides for link in pair.aligned), strict=True)).diagonal().T
        for pair, evidence in examples
        if pair.aligned
    ]
    return np.column_stack([features, np.concatenate(hints)])


def _both_ways(examples: Sequence[Example]) -> list[Example]:
    return [*examples, *map(_mirrored, examples)]


def _recurrent(model: JointModel, data: Segments) -> Array:
    """(models, links, 5). The joint model is symmetric, so its SPE1 and SPE2 are one."""
    scores, probabilities = model.predict(data)
    equivalent, first, second, similar, related = np.moveaxis(probabilities, -1, 0)
    return np.stack([scores, equivalent, first + second, similar, related], -1)


def _mirrored(example: Example) -> Example:
    pair, evidence = example
    links = [
        Link(link.second, link.first, MIRRORED_LABELS.get(link.relation, link.relation), link.score)
        for link in pair.aligned
    ]
    return (
        ChunkedPair(pair.id, pair.tokens[::-1], pair.chunks[::-1], links),
        type(evidence)(evidence.second, evidence.first, evidence.measures.transpose(1, 0, 2)),
    )


def _features(examples: Sequence[Example], vectors: WordVectors) -> tuple[Array, Array, list[list[str]]]:
    """For each link: numbers, the perceptron's vectors, and the lexicon's words."""
    numbers, directions, names = [], [], []
    for pair, evidence in examples:
        if not (links := pair.aligned):
            continue
        features = segment_features(evidence, [link.first for link in links], [link.second for link in links])
        linked_shares = [len(links) / len(chunks) for chunks in pair.chunks]
        for index, link in enumerate(links):
            same_root = evidence.measures[np.ix_(link.first, link.second)][..., 1]
            one, first_kind = leftover_features(evidence.first, link.first, same_root.max(1), vectors)
            two, second_kind = leftover_features(evidence.second, link.second, same_root.max(0), vectors)
            extra = [*first_kind, *second_kind, first_kind[0] - second_kind[0], *linked_shares]
            numbers.append(np.append(features[index, index], extra))
            directions.append(pair_inputs(one, two))
            names.append(word_features(evidence, link.first, link.second))
    return np.array(numbers, np.float32), np.array(directions, np.float32), names

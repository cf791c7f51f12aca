"""The sections of params.yaml for iUBC and the `best` aligner."""

from typing import Annotated, Literal

from pydantic import (
    Field,
)

from dlstm.learning.settings import PerceptronSettings, TreeSettings
from dlstm.support.settings import Count, Distinct, Fraction, NonNegative, Positive, Section
from dlstm.text.settings import VectorSettings

DatasetName = Literal[
    "2015-headlines", "2015-images", "2016-headlines", "2016-images", "2016-answers-students", "own"
]


class IstsSettings(Section):
    datasets: Annotated[list[DatasetName], Distinct]  # none switches iUBC off
    align_vectors: VectorSettings
    joint_vectors: VectorSettings


class AlignSettings(Section):
    paraphrase_cosine: Fraction = 0.7
    tuning_rounds: Annotated[int, Field(ge=0)] = 2


class JointSettings(Section):
    memory_size: Count = 150
    hidden_size: Count = 50
    rnn_activation: Literal["sigmoid", "tanh"] = "sigmoid"
    epochs: Count = 12
    batch_size: Count = 25
    learning_rate: Positive = 0.05
    regularization: NonNegative = 1e-4
    score_weight: NonNegative = 0.25


class CurveSettings(Section):
    dataset: DatasetName = "2015-images"
    folds: Annotated[int, Field(ge=2)] = 10
    epochs: Count = 20


class BestSettings(Section):
    folds: Annotated[int, Field(ge=2)] = 4
    paraphrase_cosine: Fraction = 0.7
    lexicon_c: Positive = 0.5
    joint_epochs: Count = 6
    main_threshold: Fraction = 0.45
    satellite_threshold: Fraction = 0.45
    perceptron: PerceptronSettings = PerceptronSettings()
    chunk_trees: TreeSettings = TreeSettings(rounds=200, leaves=24, learning_rate=0.08)
    link_trees: TreeSettings = TreeSettings(rounds=200, leaves=40, learning_rate=0.07)
    label_trees: TreeSettings = TreeSettings(rounds=150, leaves=16, learning_rate=0.05, feature_share=0.15)

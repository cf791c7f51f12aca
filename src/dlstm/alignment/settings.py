"""Settings of iUBC."""

from typing import Annotated, Literal

from pydantic import Field

from dlstm.common.section import Count, Distinct, Fraction, NonNegative, NotEmpty, Positive, Section
from dlstm.text.settings import VectorSettings

DatasetName = Literal[
    "2015-headlines", "2015-images", "2016-headlines", "2016-images", "2016-answers-students"
]
RUNS = ("run1", "run2", "run3")
SCENARIOS = ("gold", "system")  # whose chunks


class IstsSettings(Section):
    datasets: Annotated[list[DatasetName], NotEmpty, Distinct]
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

"""Settings of the `tuned` D-LSTM."""

from typing import Annotated

from pydantic import Field

from dlstm.common.section import NonNegative, Positive, Section
from dlstm.learning.settings import PerceptronSettings, TreeSettings
from dlstm.relatedness.settings import NetworkSettings, TrainingSettings


class TunedSettings(Section):
    alpha: NonNegative
    vector_scale: Positive
    calibration_bins: Annotated[int, Field(ge=0)]
    network: NetworkSettings
    training: TrainingSettings


class HeadSettings(Section):
    folds: Annotated[int, Field(ge=2)] = 5
    lexicon_c: Positive = 0.3
    perceptron: PerceptronSettings = PerceptronSettings(epochs=25)
    trees: TreeSettings = TreeSettings(rounds=200, leaves=8, learning_rate=0.04)

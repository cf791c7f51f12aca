"""The sections of params.yaml for the small learners."""

from typing import Annotated

from pydantic import (
    Field,
)

from dlstm.support.settings import Count, Positive, Rate, Section


class TreeSettings(Section):
    rounds: Count
    leaves: Annotated[int, Field(ge=2, le=1024)]
    learning_rate: Positive = 0.05
    min_leaf: Count = 20
    feature_share: Annotated[float, Field(gt=0, le=1)] = 0.3


class PerceptronSettings(Section):
    hidden_size: Count = 128
    epochs: Count = 12
    learning_rate: Positive = 2e-3
    dropout: Rate = 0.25


class HeadSettings(Section):
    folds: Annotated[int, Field(ge=2)] = 5
    lexicon_c: Positive = 0.3
    perceptron: PerceptronSettings = PerceptronSettings(epochs=25)
    trees: TreeSettings = TreeSettings(rounds=200, leaves=8, learning_rate=0.04)


class GeneralEntailmentSettings(Section):
    folds: Annotated[int, Field(ge=2)] = 5
    lexicon_c: Positive = 0.3
    trees: TreeSettings = TreeSettings(rounds=120, leaves=16, learning_rate=0.06, feature_share=0.4)

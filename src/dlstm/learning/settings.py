"""Settings of the shared learners."""

from typing import Annotated

from pydantic import Field

from dlstm.common.section import Count, Positive, Rate, Section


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

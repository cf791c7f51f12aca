"""The sections of params.yaml for intervals and paired tests."""

from typing import Annotated, Literal

from pydantic import (
    Field,
)

from dlstm.support.settings import Count, Section, Seed

Metric = Literal["pearson", "spearman"]


class CompareSettings(Section):
    resamples: Annotated[int, Field(ge=100)] = 5000
    confidence: Annotated[float, Field(gt=0, lt=1)] = 0.95
    seed: Seed = 1
    drop_worst: Count = 50

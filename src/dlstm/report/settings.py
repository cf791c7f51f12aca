"""Settings of the statistics and the figures."""

from typing import Annotated

from pydantic import Field

from dlstm.common.section import Count, Fraction, Section, Seed


class CompareSettings(Section):
    resamples: Annotated[int, Field(ge=100)] = 5000
    confidence: Annotated[float, Field(gt=0, lt=1)] = 0.95
    seed: Seed = 1
    drop_worst: Count = 50


class FigureSettings(Section):
    dpi: Annotated[int, Field(ge=50, le=1200)] = 150
    curve_alphas: list[Fraction] = [0.2, 0.5]

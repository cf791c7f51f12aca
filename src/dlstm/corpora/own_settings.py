"""Settings of a user's own pairs."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from dlstm.common.section import Section, Seed

Share = Annotated[float, Field(gt=0, lt=0.5)]


class OwnSettings(Section):
    train: str | None = None
    dev: str | None = None
    test: str | None = None
    first: str | None = None
    second: str | None = None
    score: str | None = None
    label: str | None = None
    split: str | None = None
    header: bool | None = None
    delimiter: str | None = None
    sheet: str | None = None
    score_range: Annotated[list[float], Field(min_length=2, max_length=2)] | None = None
    dev_share: Share = 0.15
    test_share: Share = 0.15
    seed: Seed = 1

    @model_validator(mode="after")
    def _range_rises(self) -> Self:
        if self.score_range and self.score_range[0] >= self.score_range[1]:
            raise ValueError("score_range must be [lowest, highest]")
        return self

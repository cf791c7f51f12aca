"""The sections of params.yaml for a user's own files."""

from typing import Annotated, Self

from pydantic import (
    BeforeValidator,
    Field,
    model_validator,
)

from dlstm.support.settings import Section, Seed

Share = Annotated[float, Field(gt=0, lt=0.5)]


def _listed(files: object) -> object:
    return [] if files is None else [files] if isinstance(files, str) else files


Files = Annotated[list[str], BeforeValidator(_listed)]  # one file needs no brackets


class OwnSettings(Section):
    train: Files = []
    dev: Files = []
    test: Files = []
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

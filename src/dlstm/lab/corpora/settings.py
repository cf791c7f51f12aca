"""The sections of params.yaml for the corpora."""

from typing import Annotated, Literal

from pydantic import (
    Field,
)

from dlstm.support.settings import Distinct, Positive, Section

Corpus = Literal["sick", "sample", "own", "own_alignments"]


class DownloadSettings(Section):
    sts_years: Annotated[list[Literal[2012, 2013, 2014, 2015]], Distinct] = [2012, 2013]
    timeout: Positive = 30.0
    retries: Annotated[int, Field(ge=0, le=10)] = 2

"""The sections of params.yaml for the corpora."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import (
    Field,
)

from dlstm.support.settings import Distinct, Positive, Section

Corpus = Literal["sick", "sample", "own", "own_alignments"]
# Each with its file in sources/, and the start of its paths there.
PUBLIC_TEST_SETS = {
    "sts2014": ("relatedness", "sts/2014-test/"),
    "sts2015": ("relatedness", "sts/2015-test/"),
    "sts2016": ("general", "sts/2016-test/"),
    "stsb": ("general", "stsb/sts-test.csv"),
}


def set_name(entry: str) -> str:
    """Of an entry of `test_sets`."""
    return Path(entry.removesuffix(".gz")).stem


class DownloadSettings(Section):
    sts_years: Annotated[list[Literal[2012, 2013, 2014, 2015]], Distinct] = [2012, 2013]
    timeout: Positive = 30.0
    retries: Annotated[int, Field(ge=0, le=10)] = 2

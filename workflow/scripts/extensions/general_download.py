"""Fetch the corpora of `general` and `accurate`, and WordNet."""

from dlstm.corpora.download import obtain
from dlstm.lab.workflow import paths
from dlstm.support.params import Params


def main(params: Params) -> None:
    obtain(
        "general", [""], paths.RAW_GENERAL, params.corpus, params.download.timeout, params.download.retries
    )

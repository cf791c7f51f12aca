"""Fetch the lists on which search is measured."""

from dlstm.corpora.download import obtain
from dlstm.lab.workflow import paths
from dlstm.support.params import Params


def main(params: Params) -> None:
    obtain("lists", [""], paths.RAW_LISTS, params.corpus, params.download.timeout, params.download.retries)

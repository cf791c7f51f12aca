"""Fetch the corpora of the package's models with WordNet, or the lists on which search is measured."""

from dlstm.corpora.download import obtain
from dlstm.lab.workflow import paths
from dlstm.support.params import Params


def main(params: Params, name: str) -> None:
    folder = {"general": paths.RAW_GENERAL, "lists": paths.RAW_LISTS}[name]
    obtain(name, [""], folder, params.corpus, params.download.timeout, params.download.retries)

"""Fetch the corpora of the package's models with WordNet, or the lists on which search is measured."""

from dlstm.lab import paths
from dlstm.lab.corpora.download import obtain
from dlstm.lab.params import Params


def main(params: Params, name: str) -> None:
    folder = {"general": paths.RAW_GENERAL, "lists": paths.RAW_LISTS}[name]
    obtain(name, [""], folder, params.corpus, params.download.timeout, params.download.retries)

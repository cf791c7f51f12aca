"""Fetch the interpretable STS sets."""

from dlstm.corpora.download import obtain
from dlstm.corpora.wa import file_stem
from dlstm.lab.workflow import paths
from dlstm.support.params import Params


def main(params: Params) -> None:
    prefixes = [file_stem(dataset, split) for dataset in params.ists.datasets for split in ("train", "test")]
    obtain("ists", prefixes, paths.RAW_ISTS, params.corpus, params.download.timeout, params.download.retries)

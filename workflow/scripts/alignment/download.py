"""Fetch the interpretable STS sets."""

from dlstm.corpora.download import obtain
from dlstm.corpora.wa import file_stem
from dlstm.lab.workflow import paths
from dlstm.support.params import Params


def main(params: Params) -> None:
    public = [dataset for dataset in params.ists.datasets if dataset != "own"]
    prefixes = [file_stem(dataset, split) for dataset in public for split in ("train", "test")]
    obtain("ists", prefixes, paths.RAW_ISTS, params.corpus, params.download.timeout, params.download.retries)

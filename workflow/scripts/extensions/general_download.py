"""Fetch the corpora of `general` and `accurate`, and WordNet."""

from dlstm.corpora.download import obtain
from dlstm.support import paths
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    obtain(
        "general", [""], paths.RAW_GENERAL, params.corpus, params.download.timeout, params.download.retries
    )


if __name__ == "__main__":
    run_stage(main)

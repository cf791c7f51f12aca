"""Fetch SICK and the STS sets."""

from dlstm.corpora.download import obtain
from dlstm.support import paths
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    prefixes = [f"sts/{year}-" for year in params.download.sts_years]
    if params.corpus == "sick":
        prefixes.insert(0, "sick/")
    obtain(
        "relatedness",
        prefixes,
        paths.RAW_RELATEDNESS,
        params.corpus,
        params.download.timeout,
        params.download.retries,
    )


if __name__ == "__main__":
    run_stage(main)

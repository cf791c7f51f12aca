"""Fetch SICK and the STS sets."""

from dlstm.corpora.download import obtain
from dlstm.lab.workflow import paths
from dlstm.support.params import Params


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

"""Fetch SICK and the STS sets."""

from pathlib import Path

from dlstm.config import Params
from dlstm.corpora.download import obtain
from dlstm.stage import run_stage


def main(params: Params) -> None:
    prefixes = [f"sts/{year}-" for year in params.download.sts_years]
    if params.corpus == "sick":
        prefixes.insert(0, "sick/")
    obtain("relatedness", prefixes, Path("data/raw/relatedness"), params.corpus, params.download)


if __name__ == "__main__":
    run_stage(main)

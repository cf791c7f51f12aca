"""Fetch the interpretable STS sets."""

from pathlib import Path

from dlstm.config import Params
from dlstm.corpora.download import obtain
from dlstm.corpora.ists import file_stem
from dlstm.stage import run_stage


def main(params: Params) -> None:
    prefixes = [file_stem(dataset, split) for dataset in params.ists.datasets for split in ("train", "test")]
    obtain("ists", prefixes, Path("data/raw/ists"), params.corpus, params.download)


if __name__ == "__main__":
    run_stage(main)

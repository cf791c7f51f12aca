"""Fetch SICK and the STS sets, or the interpretable STS sets."""

from typing import Literal

from dlstm.lab import paths
from dlstm.lab.corpora.download import obtain
from dlstm.lab.params import Params
from dlstm.text.wa import file_stem


def main(params: Params, corpora: Literal["relatedness", "ists"]) -> None:
    match corpora:
        case "relatedness":
            folder, prefixes = paths.RAW_RELATEDNESS, ["sick/"] if params.corpus == "sick" else []
            prefixes += [f"sts/{year}-" for year in params.download.sts_years]
        case "ists":
            folder, public = paths.RAW_ISTS, [dataset for dataset in params.ists.datasets if dataset != "own"]
            prefixes = [file_stem(dataset, split) for dataset in public for split in ("train", "test")]
    obtain(corpora, prefixes, folder, params.corpus, params.download.timeout, params.download.retries)

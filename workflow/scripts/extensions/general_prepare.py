"""Split the corpora, with every reported test pair taken out of what is learned from."""

from dlstm.corpora.general import SPLITS, read_general
from dlstm.corpora.pairs import read_split, write_pairs
from dlstm.support import paths
from dlstm.support.files import write_metrics
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    corpora, counts = read_general(paths.RAW_GENERAL, {split: read_split(split) for split in SPLITS})
    for split, own in corpora.items():
        for name, pairs in own.items():
            write_pairs(paths.general_pairs(split) / f"{name}.parquet", pairs)
    write_metrics(paths.GENERAL_COUNTS, counts)


if __name__ == "__main__":
    run_stage(main)

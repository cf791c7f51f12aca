"""Split the corpora, with every reported test pair taken out of what is learned from."""

from dlstm.lab import paths
from dlstm.lab.corpora.general import read_general
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_split, write_pairs
from dlstm.support.records import write_metrics
from dlstm.text.pairs import SPLITS


def main(params: Params) -> None:
    corpora, counts = read_general(paths.RAW_GENERAL, {split: read_split(split) for split in SPLITS})
    for split, own in corpora.items():
        for name, pairs in own.items():
            write_pairs(paths.general_pairs(split) / f"{name}.parquet", pairs)
    write_metrics(paths.GENERAL_COUNTS, counts)

"""Choose among the models on the development pairs."""

from dlstm.corpora.pairs import read_split
from dlstm.inference.selection import select
from dlstm.support import paths
from dlstm.support.files import write_metrics
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    write_metrics(paths.SELECTION, select(paths.CANDIDATES, params.select.models, read_split("dev")))


if __name__ == "__main__":
    run_stage(main)

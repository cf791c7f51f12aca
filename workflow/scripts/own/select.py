"""Choose among the models on the development pairs."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.selection import select
from dlstm.lab.steps.stored import read_split
from dlstm.support.records import write_metrics


def main(params: Params) -> None:
    write_metrics(
        paths.SELECTION, select(paths.CANDIDATES, params.select.models, read_split("dev"), params.metric)
    )

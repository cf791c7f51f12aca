"""Choose among the models on the development pairs."""

from dlstm.lab.workflow import paths
from dlstm.lab.workflow.selection import select
from dlstm.lab.workflow.stored import read_split
from dlstm.support.params import Params
from dlstm.support.records import write_metrics


def main(params: Params) -> None:
    write_metrics(
        paths.SELECTION, select(paths.CANDIDATES, params.select.models, read_split("dev"), params.metric)
    )

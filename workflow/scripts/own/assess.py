"""Score every model on the test pairs, against the chosen one."""

from dlstm.lab.workflow import paths
from dlstm.lab.workflow.selection import assess
from dlstm.lab.workflow.stored import read_split
from dlstm.support.params import Params
from dlstm.support.records import read_json, write_metrics


def main(params: Params) -> None:
    scores, errors = assess(paths.CANDIDATES, read_json(paths.SELECTION), read_split("test"), params.compare)
    write_metrics(paths.MODEL_SCORES, scores)
    write_metrics(paths.ERRORS, errors)

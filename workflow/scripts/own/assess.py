"""Score every model on the test pairs, against the chosen one."""

from dlstm.corpora.pairs import read_split
from dlstm.inference.selection import assess
from dlstm.support import paths
from dlstm.support.files import read_json, write_metrics
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    scores, errors = assess(paths.CANDIDATES, read_json(paths.SELECTION), read_split("test"), params.compare)
    write_metrics(paths.MODEL_SCORES, scores)
    write_metrics(paths.ERRORS, errors)


if __name__ == "__main__":
    run_stage(main)

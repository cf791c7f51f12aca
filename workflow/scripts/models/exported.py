"""Keep what the report shows of the exported model: a few explained pairs, and its checksums."""

from dataclasses import asdict

from dlstm.inference.engine import Engine
from dlstm.report.page import EXAMPLES
from dlstm.support import paths
from dlstm.support.files import checksums, write_metrics
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    analyses = [asdict(analysis) for analysis, _ in Engine(paths.EXPORT, trusted=True).analyse(EXAMPLES)]
    write_metrics(paths.EXPORTED, {"examples": analyses, "files": checksums([paths.EXPORT])})


if __name__ == "__main__":
    run_stage(main)

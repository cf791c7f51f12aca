"""Keep what the report shows of the exported model: a few explained pairs, and its checksums."""

from dataclasses import asdict

from dlstm.explain.analysis import Analyser
from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.report.page import EXAMPLES
from dlstm.models.engine import Engine
from dlstm.support.records import checksums, write_metrics


def main(params: Params) -> None:
    # With its own aligner, so that no result depends on what the package ships.
    analyser = Analyser(Engine(paths.EXPORT, trusted=True), keeps_copy=True)
    analyses = [asdict(analysis) for analysis, _ in analyser.analyse(EXAMPLES)]
    write_metrics(paths.EXPORTED, {"examples": analyses, "files": checksums([paths.EXPORT])})

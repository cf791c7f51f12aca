"""Compare each ablation with the run that it differs from, on the test set."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.report.ablation_runs import compare_ablations
from dlstm.support.records import write_metrics


def main(params: Params) -> None:
    write_metrics(paths.ABLATIONS, compare_ablations(params.ablations, params.compare))

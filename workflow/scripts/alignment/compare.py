"""Test the iUBC paper's claims, with intervals over test pairs and seeds."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.report.iubc_claims import iubc_claims
from dlstm.lab.steps.alignments import SystemOutputs
from dlstm.lab.steps.stored import leave_empty
from dlstm.support.records import read_json, write_metrics
from dlstm.text.chunked import headline_sets


def main(params: Params) -> None:
    if not params.ists.datasets:
        return leave_empty(paths.ISTS_CURVES, paths.ISTS_CLAIMS)
    scores = {
        name: SystemOutputs.read(name).estimates(params.compare)
        for name in headline_sets(params.ists.datasets)
    }
    curves = {cell: read_json(paths.fold_curves(cell)) for cell in ("lstm", "rnn")}
    write_metrics(paths.ISTS_CURVES, curves)
    claims = iubc_claims(scores, curves, params.compare.confidence, with_published=params.corpus == "sick")
    write_metrics(paths.ISTS_CLAIMS, claims)

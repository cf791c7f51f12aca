"""Test the iUBC paper's claims, with intervals over test pairs and seeds."""

from dlstm.alignment.evaluation import SystemOutputs
from dlstm.corpora.chunked import of_2016
from dlstm.report.iubc_claims import iubc_claims
from dlstm.support import paths
from dlstm.support.files import read_json, write_metrics
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    scores = {
        name: SystemOutputs.read(name).estimates(params.compare) for name in of_2016(params.ists.datasets)
    }
    curves = {cell: read_json(paths.fold_curves(cell)) for cell in ("lstm", "rnn")}
    write_metrics(paths.ISTS_CURVES, curves)
    claims = iubc_claims(scores, curves, params.compare.confidence, with_published=params.corpus == "sick")
    write_metrics(paths.ISTS_CLAIMS, claims)


if __name__ == "__main__":
    run_stage(main)

"""Choose the transformer's α and seed on development data."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.transformer_runs import RECORD, choose_run
from dlstm.support.records import read_json, write_metrics


def main(params: Params) -> None:
    seeds = params.transformer.seeds
    records = {
        alpha: {seed: read_json(paths.transformer_head(alpha, seed) / RECORD) for seed in seeds}
        for alpha in sorted(params.transformer.alphas)
    }
    write_metrics(paths.TRANSFORMER_CHOICE, choose_run(records, params.metric))

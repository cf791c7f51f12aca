"""Choose the transformer's α and seed on development data."""

from dlstm.relatedness.transformer.runs import RECORD, choose_run
from dlstm.support import paths
from dlstm.support.files import read_json, write_metrics
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    seeds = params.transformer.seeds
    records = {
        alpha: {seed: read_json(paths.transformer_run(alpha, seed) / RECORD) for seed in seeds}
        for alpha in sorted(params.transformer.alphas)
    }
    write_metrics(paths.TRANSFORMER_CHOICE, choose_run(records))


if __name__ == "__main__":
    run_stage(main)

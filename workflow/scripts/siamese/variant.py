"""Train one variant or ablation, with each of the run's seeds."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_encoded
from dlstm.lab.steps.variants import read_recipe


def main(params: Params, kind: str, name: str) -> None:
    splits = read_encoded("pretrain", "train", "dev")
    read_recipe(kind, name).fit(splits, params.seeds, params.device).save(paths.variant_run(kind, name))

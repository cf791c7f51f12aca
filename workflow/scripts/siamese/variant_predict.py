"""Predict with each variant on every set."""

from dlstm.lab.params import Params
from dlstm.lab.steps.predictions import VARIANTS, write_group
from dlstm.lab.steps.stored import read_sets
from dlstm.lab.steps.systems import by_variant


def main(params: Params) -> None:
    sets = read_sets("dev", "test", further=True)
    write_group(VARIANTS, {name: by_variant(VARIANTS, name, sets) for name in params.variants}, sets)

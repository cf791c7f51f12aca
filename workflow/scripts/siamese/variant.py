"""Train one variant, with each of the run's seeds."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_encoded
from dlstm.siamese.recipe import Recipe
from dlstm.support.records import read_json


def main(params: Params, name: str) -> None:
    recipe = Recipe(**read_json(paths.RECIPES / f"{name}.json")["recipe"])
    recipe.fit(read_encoded("pretrain", "train", "dev"), params.seeds, params.device).save(
        paths.VARIANT_RUNS / name
    )

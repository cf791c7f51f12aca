"""Train `tuned` without one of its ingredients."""

from dlstm.lab.workflow import paths
from dlstm.lab.workflow.stored import read_encoded
from dlstm.siamese.ablations import WITHOUT
from dlstm.siamese.recipe import Recipe
from dlstm.support.params import Params


def main(params: Params, ingredient: str) -> None:
    settings = WITHOUT[ingredient](params.tuned, params.train, params.initialize)
    recipe = Recipe(
        settings=settings,
        encoder=params.encoder,
        options=params.encoders.get(params.encoder, {}),
        metric=params.metric,
    )
    recipe.fit(read_encoded("train", "dev"), params.seeds, params.device).save(paths.without(ingredient))

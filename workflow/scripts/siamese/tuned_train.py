"""Train the `tuned` D-LSTM."""

from dlstm.lab.workflow import paths
from dlstm.lab.workflow.stored import read_encoded
from dlstm.siamese.recipe import Recipe
from dlstm.support.params import Params


def main(params: Params) -> None:
    recipe = Recipe(
        settings=params.tuned,
        encoder=params.encoder,
        options=params.encoders.get(params.encoder, {}),
        metric=params.metric,
    )
    recipe.fit(read_encoded("train", "dev"), params.seeds, params.device).save(paths.TUNED)

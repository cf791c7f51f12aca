"""Train the `tuned` D-LSTM."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_encoded
from dlstm.siamese.recipe import Recipe


def main(params: Params) -> None:
    recipe = Recipe(
        settings=params.tuned,
        encoder=params.encoder,
        options=params.encoders.get(params.encoder, {}),
        metric=params.metric,
    )
    recipe.fit(read_encoded("train", "dev"), params.seeds, params.device).save(paths.TUNED)

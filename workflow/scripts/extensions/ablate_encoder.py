"""Train the chosen D-LSTM from scratch with one encoder, on a schedule that torch can afford."""

from dlstm.lab.workflow import paths
from dlstm.lab.workflow.stored import read_encoded
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.recipe import Recipe, as_in_the_paper
from dlstm.support.params import Params, changed


def main(params: Params, encoder: str) -> None:
    chosen = Checkpoint.load(paths.chosen("dlstm"))
    settings = as_in_the_paper(chosen.alpha, params.initialize, params.train)
    shorter = changed(settings, {"training": {"epochs": params.ablations.encoder_epochs}})
    recipe = Recipe(
        settings=shorter, encoder=encoder, options=params.encoders.get(encoder, {}), metric=params.metric
    )
    recipe.fit(read_encoded("train", "dev"), params.seeds, params.device).save(paths.with_encoder(encoder))

"""Train the chosen D-LSTM from scratch with a mask that knows no syntax."""

from dlstm.lab.workflow import paths
from dlstm.lab.workflow.stored import read_encoded
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.recipe import Recipe, as_in_the_paper
from dlstm.support.params import Mask, Params


def main(params: Params, kind: Mask) -> None:
    chosen = Checkpoint.load(paths.chosen("dlstm"))
    settings = as_in_the_paper(chosen.alpha, params.initialize, params.train)
    recipe = Recipe(
        settings=settings,
        encoder=chosen.encoder,
        options=dict(chosen.options),
        mask=kind,
        metric=params.metric,
    )
    recipe.fit(read_encoded("train", "dev"), params.seeds, params.device).save(paths.masked(kind))

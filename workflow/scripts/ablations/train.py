"""Train `tuned` without one ingredient, or the chosen D-LSTM from scratch with another mask or encoder."""

from typing import Any, Literal

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_encoded
from dlstm.siamese.ablations import WITHOUT
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.recipe import Recipe, as_in_the_paper
from dlstm.support.settings import changed


def main(params: Params, kind: Literal["without", "masks", "encoders"], name: str) -> None:
    if kind == "without":
        settings = WITHOUT[name](params.tuned, params.train, params.initialize)
    else:
        alpha = Checkpoint.load(paths.chosen("dlstm")).alpha
        settings = as_in_the_paper(alpha, params.initialize, params.train)
    if kind == "encoders":  # on a schedule that torch can afford
        settings = changed(settings, {"training": {"epochs": params.ablations.encoder_epochs}})
    encoder = name if kind == "encoders" else params.encoder
    mask: Any = name if kind == "masks" else "dependency"
    options = params.encoders.get(encoder, {})
    recipe = Recipe(settings=settings, encoder=encoder, options=options, mask=mask, metric=params.metric)
    recipe.fit(read_encoded("train", "dev"), params.seeds, params.device).save(paths.ablated(kind, name))

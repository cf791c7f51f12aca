"""Train the alignment network of `general` further, on the training pairs."""

from dataclasses import replace

import numpy as np

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_score_range, read_split
from dlstm.lab.training.general import fit_network
from dlstm.lab.training.settings import AlignmentNetworkSettings
from dlstm.models.general.model import Relatedness
from dlstm.models.language.words import Language
from dlstm.text.pairs import targets_of


def main(params: Params) -> None:
    shipped = Relatedness.load(paths.SHIPPED_GENERAL, Language(paths.SHIPPED_GENERAL))
    settings = AlignmentNetworkSettings(epochs=params.refit.epochs, learning_rate=params.refit.learning_rate)
    train = read_split("train")
    bounds = np.column_stack([targets_of(train, read_score_range())] * 2)
    weights = fit_network(shipped.language, train, bounds, settings, params.seeds[0], shipped.weights)
    replace(shipped, weights=weights).save(paths.REFITTED)

"""Train the alignment network of `general` further, on the training pairs."""

from dataclasses import replace

import numpy as np

from dlstm.corpora.pairs import targets_of
from dlstm.general.model import Relatedness
from dlstm.general.network_training import fit_network
from dlstm.general.words import Language
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.stored import read_score_range, read_split
from dlstm.support.params import AlignmentNetworkSettings, Params


def main(params: Params) -> None:
    shipped = Relatedness.load(paths.SHIPPED_GENERAL, Language(paths.SHIPPED_GENERAL))
    settings = AlignmentNetworkSettings(epochs=params.refit.epochs, learning_rate=params.refit.learning_rate)
    train = read_split("train")
    bounds = np.column_stack([targets_of(train, read_score_range())] * 2)
    weights = fit_network(shipped.language, train, bounds, settings, params.seeds[0], shipped.weights)
    replace(shipped, weights=weights).save(paths.REFITTED)

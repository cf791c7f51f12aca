"""Train the network of `wordwise` further, on the training pairs."""

import numpy as np

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_score_range, read_split
from dlstm.lab.training.settings import PointsNetworkSettings
from dlstm.lab.training.wordwise import Readings, fit_points
from dlstm.models.language.words import Language
from dlstm.models.wordwise.model import ADAPTER, SETUP, Setup, SumOverWords, load_reader
from dlstm.support.arrays import save_tensors
from dlstm.support.files import atomic
from dlstm.support.records import read_json
from dlstm.text.pairs import targets_of


def main(params: Params) -> None:
    source, language, train = paths.SHIPPED_WORDWISE, Language(paths.SHIPPED_GENERAL), read_split("train")
    setup = Setup(**read_json(source / SETUP))
    readings = Readings(load_reader(setup.encoder, setup.layers, source / ADAPTER, language))
    bounds = np.column_stack([targets_of(train, read_score_range())] * 2)
    settings = PointsNetworkSettings(epochs=params.refit.epochs, learning_rate=params.refit.learning_rate)
    model = fit_points(
        readings, train, bounds, settings, params.seeds[0], SumOverWords.load(source, language).weights
    )
    with atomic(paths.REFITTED_WORDWISE) as folder:
        model.save(folder)
        save_tensors(folder / paths.EVIDENCE, {"train": model.evidence(*readings.of(train))})

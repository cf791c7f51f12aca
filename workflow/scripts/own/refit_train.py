"""Train the alignment network of `general` further, on the training pairs."""

from dlstm.general.model import Relatedness
from dlstm.general.network_training import refit
from dlstm.general.words import Language
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.stored import read_score_range, read_split
from dlstm.support.params import AlignmentNetworkSettings, Params


def main(params: Params) -> None:
    shipped = Relatedness.load(paths.SHIPPED_GENERAL, Language(paths.SHIPPED_GENERAL))
    settings = AlignmentNetworkSettings(epochs=params.refit.epochs, learning_rate=params.refit.learning_rate)
    refit(shipped, read_split("train"), read_score_range(), settings, params.seeds[0]).save(paths.REFITTED)

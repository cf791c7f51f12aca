"""Write `accurate` as a model folder: `wordwise`, with the labels of the NLI model."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.export import save_accurate
from dlstm.models.folder import ACCURATE, WORDWISE


def main(params: Params) -> None:
    save_accurate(paths.packaged(ACCURATE), paths.packaged(WORDWISE), params.pretrained.nli)

"""Write `accurate` as a model folder: `wordwise`, with the labels of the NLI model."""

from dlstm.lab.workflow import paths
from dlstm.lab.workflow.export import save_accurate
from dlstm.models.folder import ACCURATE, WORDWISE
from dlstm.support.params import Params


def main(params: Params) -> None:
    save_accurate(paths.packaged(ACCURATE), paths.packaged(WORDWISE), params.pretrained.nli)

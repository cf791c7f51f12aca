"""Train each seed's entailment head, on the training and development pairs."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_parses, read_split
from dlstm.siamese.checkpoint import Run
from dlstm.siamese.tuned import Heads
from dlstm.text.vectors import WordVectors


def main(params: Params) -> None:
    parses, vectors = read_parses(paths.PARSES), WordVectors.load(paths.WORD_VECTORS)
    heads = Heads(paths.TUNED_HEADS, Run.load(paths.TUNED).checkpoint, parses, vectors)
    heads.fit(read_split("train") + read_split("dev"), params.head)

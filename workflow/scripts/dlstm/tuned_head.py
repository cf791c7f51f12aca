"""Train each seed's entailment head, on the training and development pairs."""

from dlstm.corpora.pairs import read_split
from dlstm.relatedness.checkpoint import Run
from dlstm.relatedness.heads import Heads
from dlstm.support import paths
from dlstm.support.params import Params
from dlstm.support.stage import run_stage
from dlstm.text.sentence import read_parses
from dlstm.text.word_vectors import WordVectors


def main(params: Params) -> None:
    parses, vectors = read_parses(paths.PARSES), WordVectors.load(paths.WORD_VECTORS)
    heads = Heads(paths.TUNED_HEADS, Run.load(paths.TUNED).checkpoint, parses, vectors)
    heads.fit(read_split("train") + read_split("dev"), params.head)


if __name__ == "__main__":
    run_stage(main)

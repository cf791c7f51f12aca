"""Look up the vectors of the aligner and of the joint model."""

from dlstm.support import paths
from dlstm.support.files import write_metrics
from dlstm.support.params import Params
from dlstm.support.stage import run_stage
from dlstm.text.sentence import read_parses
from dlstm.text.vectors import coverage, load_vectors
from dlstm.text.word_vectors import WordVectors


def main(params: Params) -> None:
    sentences = [parse.tokens for parse in read_parses(paths.ISTS_PARSES).values()]
    covered = {}
    for use, settings, path in (
        ("align", params.ists.align_vectors, paths.ALIGN_VECTORS),
        ("joint", params.ists.joint_vectors, paths.JOINT_VECTORS),
    ):
        vectors = load_vectors(settings, {token for tokens in sentences for token in tokens})
        WordVectors.of(vectors).save(path)
        covered[use] = coverage(sentences, vectors)
    write_metrics(paths.ISTS_COVERAGE, {"coverage": covered})


if __name__ == "__main__":
    run_stage(main)

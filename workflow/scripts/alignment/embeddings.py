"""Look up the vectors of the aligner and of the joint model."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import leave_empty, read_parses
from dlstm.support.records import write_metrics
from dlstm.text.vectors import WordVectors, coverage, load_vectors


def main(params: Params) -> None:
    if not params.ists.datasets:
        return leave_empty(paths.ALIGN_VECTORS, paths.JOINT_VECTORS, paths.ISTS_COVERAGE)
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

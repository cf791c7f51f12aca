"""Look up the vocabulary's vectors, and write each split as the arrays that the network reads."""

from dlstm.corpora.pairs import SPLITS, distinct_sentences, read_score_range, read_split
from dlstm.relatedness.dataset import encode_pairs
from dlstm.support import paths
from dlstm.support.files import write_metrics
from dlstm.support.params import Params
from dlstm.support.stage import run_stage
from dlstm.text.sentence import read_parses
from dlstm.text.vectors import coverage, load_vectors
from dlstm.text.word_vectors import WordVectors


def main(params: Params) -> None:
    parses = read_parses(paths.PARSES)
    vectors = load_vectors(params.embeddings, {token for parse in parses.values() for token in parse.tokens})
    WordVectors.of(vectors).save(paths.WORD_VECTORS)
    covered = {}
    for split in SPLITS:
        pairs = read_split(split)
        encode_pairs(pairs, parses, vectors, read_score_range()).save(paths.encoded(split))
        if pairs:
            covered[split] = coverage((parses[text].tokens for text in distinct_sentences(pairs)), vectors)
    write_metrics(paths.COVERAGE, {"coverage": covered})


if __name__ == "__main__":
    run_stage(main)

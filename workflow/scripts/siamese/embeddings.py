"""Look up the vocabulary's vectors, and write each split as the arrays that the network reads."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_parses, read_score_range, read_split
from dlstm.siamese.dataset import encode_pairs
from dlstm.support.records import write_metrics
from dlstm.text.pairs import ALL_SPLITS, distinct_sentences
from dlstm.text.vectors import WordVectors, coverage, load_vectors


def main(params: Params) -> None:
    parses = read_parses(paths.PARSES)
    vectors = load_vectors(params.embeddings, {token for parse in parses.values() for token in parse.tokens})
    WordVectors.of(vectors).save(paths.WORD_VECTORS)
    covered = {}
    for split in ALL_SPLITS:
        pairs = read_split(split)
        encode_pairs(pairs, parses, vectors, read_score_range()).save(paths.encoded(split))
        if pairs:
            covered[split] = coverage((parses[text].tokens for text in distinct_sentences(pairs)), vectors)
    write_metrics(paths.COVERAGE, {"coverage": covered})

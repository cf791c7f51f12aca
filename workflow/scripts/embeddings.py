"""Look up the vocabulary's vectors, and write each split as the arrays that the network reads."""

from pathlib import Path

from dlstm.common.files import write_metrics
from dlstm.config import Params
from dlstm.corpora.pairs import distinct_sentences, read_score_range, read_splits
from dlstm.relatedness.encoding import encode_pairs
from dlstm.stage import run_stage
from dlstm.text.sentence import read_parses
from dlstm.text.vectors import coverage, load_vectors
from dlstm.text.word_vectors import WordVectors

PAIRS = Path("data/pairs")


def main(params: Params) -> None:
    parses = read_parses(Path("data/parses.parquet"))
    vectors = load_vectors(params.embeddings, {token for parse in parses.values() for token in parse.tokens})
    WordVectors.of(vectors).save(Path("data/word_vectors.safetensors"))
    covered = {}
    for split, pairs in read_splits(PAIRS).items():
        encode_pairs(pairs, parses, vectors, read_score_range(PAIRS)).save(
            Path(f"data/encoded/{split}.safetensors")
        )
        if pairs:
            covered[split] = coverage((parses[text].tokens for text in distinct_sentences(pairs)), vectors)
    write_metrics(Path("results/metrics/embeddings.json"), {"coverage": covered})


if __name__ == "__main__":
    run_stage(main)

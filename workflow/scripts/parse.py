"""Parse each distinct sentence once."""

from pathlib import Path

from dlstm.common.files import write_metrics
from dlstm.config import Params
from dlstm.corpora.pairs import distinct_sentences, read_splits
from dlstm.stage import run_stage
from dlstm.text.examples import PUBLISHED_MASKS
from dlstm.text.parsers import load_parser
from dlstm.text.sentence import write_parses


def main(params: Params) -> None:
    sentences = distinct_sentences(
        pair for pairs in read_splits(Path("data/pairs")).values() for pair in pairs
    )
    parser = load_parser(params.parse)
    parses = parser.parse([*sentences, *PUBLISHED_MASKS])
    write_parses(Path("data/parses.parquet"), parses)
    empty = sum(not any(parses[text].mask) for text in sentences)
    write_metrics(
        Path("results/metrics/parse.json"),
        {"parser": parser.version, "sentences": len(sentences), "empty_masks": empty},
    )


if __name__ == "__main__":
    run_stage(main)

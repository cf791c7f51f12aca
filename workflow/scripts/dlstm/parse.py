"""Parse each distinct sentence once."""

from dlstm.corpora.pairs import SPLITS, distinct_sentences, read_split
from dlstm.support import paths
from dlstm.support.files import write_metrics
from dlstm.support.params import Params
from dlstm.support.stage import run_stage
from dlstm.text.parsers import load_parser
from dlstm.text.sentence import PUBLISHED_MASKS, write_parses


def main(params: Params) -> None:
    sentences = distinct_sentences(pair for split in SPLITS for pair in read_split(split))
    parser = load_parser(params.parse, params.device)
    parses = parser.parse([*sentences, *PUBLISHED_MASKS])
    write_parses(paths.PARSES, parses)
    empty = sum(not any(parses[text].mask) for text in sentences)
    write_metrics(
        paths.PARSE_COUNTS, {"parser": parser.version, "sentences": len(sentences), "empty_masks": empty}
    )


if __name__ == "__main__":
    run_stage(main)

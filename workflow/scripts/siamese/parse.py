"""Parse each distinct sentence once."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_split, write_parses
from dlstm.support.records import write_metrics
from dlstm.text.pairs import ALL_SPLITS, distinct_sentences
from dlstm.text.parsers import load_parser
from dlstm.text.sentence import PUBLISHED_MASKS


def main(params: Params) -> None:
    sentences = distinct_sentences(pair for split in ALL_SPLITS for pair in read_split(split))
    parser = load_parser(params.parse, params.device)
    parses = parser.parse([*sentences, *PUBLISHED_MASKS])
    write_parses(paths.PARSES, parses)
    empty = sum(not any(parses[text].mask) for text in sentences)
    write_metrics(
        paths.PARSE_COUNTS, {"parser": parser.version, "sentences": len(sentences), "empty_masks": empty}
    )

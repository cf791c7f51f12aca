"""Parse each distinct sentence once, keeping the task's tokens."""

from dlstm.alignment.words import parse_given_tokens
from dlstm.corpora.chunked import read_chunked
from dlstm.support import paths
from dlstm.support.params import Params
from dlstm.support.stage import run_stage
from dlstm.text.parsers import load_parser
from dlstm.text.sentence import write_parses


def main(params: Params) -> None:
    files = sorted(
        paths.ists_pairs(split, name) for split in ("train", "inputs") for name in params.ists.datasets
    )
    pairs = [pair for file in files for pair in read_chunked(file)]
    write_parses(paths.ISTS_PARSES, parse_given_tokens(load_parser(params.parse, params.device), pairs))


if __name__ == "__main__":
    run_stage(main)

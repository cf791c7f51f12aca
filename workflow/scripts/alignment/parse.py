"""Parse each distinct sentence once, keeping the task's tokens."""

from dlstm.alignment.words import parse_given_tokens
from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import leave_empty, read_chunked, write_parses
from dlstm.text.parsers import load_parser


def main(params: Params) -> None:
    if not params.ists.datasets:
        return leave_empty(paths.ISTS_PARSES)
    files = sorted(
        paths.ists_pairs(split, name) for split in ("train", "inputs") for name in params.ists.datasets
    )
    pairs = [pair for file in files for pair in read_chunked(file)]
    write_parses(paths.ISTS_PARSES, parse_given_tokens(load_parser(params.parse, params.device), pairs))

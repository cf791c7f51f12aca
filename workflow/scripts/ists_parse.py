"""Parse each distinct sentence once, keeping the task's tokens."""

from pathlib import Path

from dlstm.alignment.given_tokens import parse_given_tokens
from dlstm.config import Params
from dlstm.corpora.chunked import read_chunked
from dlstm.stage import run_stage
from dlstm.text.parsers import load_parser
from dlstm.text.sentence import write_parses

DATA = Path("data/ists")


def main(params: Params) -> None:
    pairs = [
        pair
        for file in sorted([*DATA.glob("train/*.json"), *DATA.glob("inputs/*.json")])
        for pair in read_chunked(file)
    ]
    write_parses(DATA / "parses.parquet", parse_given_tokens(load_parser(params.parse), pairs))


if __name__ == "__main__":
    run_stage(main)

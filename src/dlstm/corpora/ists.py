"""The interpretable STS releases of 2015 and 2016."""

from dataclasses import replace
from pathlib import Path

from dlstm.corpora.chunked import Chunk, ChunkedPair, chunks_from_starts, split_brackets
from dlstm.corpora.wa import read_wa
from dlstm.support.errors import DlstmError
from dlstm.tabular.decoding import read_lines

STEMS = {"2015": {"train": "gs", "test": "gs"}, "2016": {"train": "input", "test": "testinput"}}


def file_stem(dataset: str, split: str) -> str:
    """The common start of a split's files in the mirror. `dataset` is like 2016-images."""
    year, _, name = dataset.partition("-")
    return f"ists/{year}/{split}/STSint.{STEMS[year][split]}.{name}."


def read_ists(root: Path, dataset: str, split: str) -> list[ChunkedPair]:
    """Pairs with gold chunks and gold links."""
    stem = file_stem(dataset, split)
    pairs = read_wa(root / f"{stem}wa")
    if dataset.startswith("2015"):  # no chunk files, but each side of a link is one chunk
        return [replace(pair, chunks=(_linked_chunks(pair, 0), _linked_chunks(pair, 1))) for pair in pairs]
    first, second = (_chunks_of_side(root / f"{stem}sent{side + 1}", pairs, side) for side in (0, 1))
    return [
        replace(pair, chunks=chunks)
        for pair, chunks in zip(pairs, zip(first, second, strict=True), strict=True)
    ]


def _linked_chunks(pair: ChunkedPair, side: int) -> list[Chunk]:
    starts = {min(link.sides[side]) for link in pair.links if link.sides[side]}
    return chunks_from_starts([index in starts for index in range(len(pair.tokens[side]))])


def _chunks_of_side(stem: Path, pairs: list[ChunkedPair], side: int) -> list[list[Chunk]]:
    """The chunk file's chunks, once it and the sentence file are seen to fit the .wa file."""
    for path in (Path(f"{stem}.txt"), Path(f"{stem}.chunk.txt")):
        lines = [
            (number, *split_brackets(line)) for number, line in enumerate(read_lines(path), 1) if line.strip()
        ]
        if len(lines) != len(pairs):
            raise DlstmError(
                f"{path} has {len(lines)} sentences, and its .wa file {len(pairs)} pairs; they must match."
            )
        for (number, tokens, _), pair in zip(lines, pairs, strict=True):
            if len(tokens) != len(pair.tokens[side]):
                raise DlstmError(
                    f"{path}, line {number}: {len(tokens)} tokens, where pair {pair.id} of the .wa "
                    f"file has {len(pair.tokens[side])}."
                )
    return [chunks for _, _, chunks in lines]

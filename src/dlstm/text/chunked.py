"""A sentence pair with its chunks and the links between them. Token indices count from 0."""

import math
import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from dlstm.text.pairs import pair_key

Chunk = tuple[int, ...]


@dataclass(frozen=True)
class Link:
    """A side may span several chunks, and is empty where the other one has no partner."""

    first: Chunk
    second: Chunk
    label: str = "EQUI"  # one main tag, then perhaps _FACT or _POL
    score: float | None = 5

    @property
    def sides(self) -> tuple[Chunk, Chunk]:
        return self.first, self.second

    @property
    def relation(self) -> str:
        return next(tag for tag in self.label.split("_") if tag not in ("FACT", "POL"))


@dataclass(frozen=True)
class ChunkedPair:
    id: str
    tokens: tuple[list[str], list[str]]
    chunks: tuple[list[Chunk], list[Chunk]]
    links: list[Link]

    @property
    def texts(self) -> tuple[str, str]:
        return " ".join(self.tokens[0]), " ".join(self.tokens[1])

    @property
    def aligned(self) -> list[Link]:
        return [link for link in self.links if link.first and link.second]

    def words(self, link: Link) -> tuple[list[str], list[str]]:
        first, second = self.tokens
        return [first[index] for index in link.first], [second[index] for index in link.second]

    def with_links(self, aligned: Iterable[Link]) -> "ChunkedPair":
        """With these links, and a NOALI link for each chunk that they leave out."""
        links = sorted(aligned, key=lambda link: link.first)
        used = [{index for link in links for index in link.sides[side]} for side in (0, 1)]
        links += [Link(chunk, (), "NOALI", None) for chunk in self.chunks[0] if used[0].isdisjoint(chunk)]
        links += [Link((), chunk, "NOALI", None) for chunk in self.chunks[1] if used[1].isdisjoint(chunk)]
        return replace(self, links=links)


def split_brackets(text: str) -> tuple[list[str], list[Chunk]]:
    """`[ A cat ] [ sits ]` as tokens and chunks.

    Every bracket ends a chunk, opening or closing, since the task's own files have unbalanced ones.
    """
    tokens: list[str] = []
    chunks = []
    for part in re.split(r"[\[\]]", text):
        if words := part.split():
            chunks.append(tuple(range(len(tokens), len(tokens) + len(words))))
            tokens += words
    return tokens, chunks


def chunks_from_starts(starts: Sequence[bool]) -> list[Chunk]:
    """`starts[i]` says whether token i opens a chunk. The first token always does."""
    edges = [index for index, opens in enumerate(starts) if opens or index == 0]
    return [tuple(range(low, high)) for low, high in zip(edges, [*edges[1:], len(starts)], strict=False)]


def headline_sets(datasets: Iterable[str]) -> list[str]:
    """Those of 2016, or a user's own."""
    return [dataset for dataset in datasets if not dataset.startswith("2015")]


def bare(token: str) -> str:
    """Without the punctuation that answers-students leaves attached: `path.` is one token there."""
    return re.sub(r"(?<=\w)[.,;:!?)\"]+$|^[(\"]+(?=\w)", "", token)


def genre(dataset: str) -> str:
    """Its name without the year."""
    return dataset.partition("-")[2] or dataset


def split_off(
    pairs: Sequence[ChunkedPair], share: float, seed: int
) -> tuple[list[ChunkedPair], list[ChunkedPair]]:
    """The rest, and a draw of about this share. Copies of one pair stay together."""
    keys = list(dict.fromkeys(pair_key(*pair.texts) for pair in pairs))
    drawn = set(random.Random(seed).sample(keys, math.ceil(share * len(keys))))
    rest = [pair for pair in pairs if pair_key(*pair.texts) not in drawn]
    return rest, [pair for pair in pairs if pair_key(*pair.texts) in drawn]

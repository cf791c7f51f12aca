"""A result of a search."""

from typing import NamedTuple


class Hit(NamedTuple):
    index: int  # type: ignore[assignment]  # in place of tuple.index
    text: str
    score: float

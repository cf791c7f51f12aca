"""A progress bar on standard error, where that is a terminal."""

import itertools
from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress

T = TypeVar("T")


def in_blocks(items: Iterable[T], size: int, total: int, description: str) -> Iterator[list[T]]:
    """The bar is for work of more than one block."""
    remaining = iter(items)
    blocks = iter(lambda: list(itertools.islice(remaining, size)), [])
    if total <= size or not ((console := Console(stderr=True)).is_terminal or console.is_jupyter):
        yield from blocks
        return
    # Not `track`, which would send standard output to the bar's console.
    with Progress(console=console, transient=True, redirect_stdout=False) as progress:
        yield from progress.track(blocks, total=-(-total // size), description=description)

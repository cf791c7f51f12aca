"""Results go to standard output or, whole, to a file; progress goes to standard error."""

import itertools
import logging
import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, TypeVar

from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Table
from rich.text import Text

from dlstm.support.errors import DlstmError
from dlstm.support.files import atomic
from dlstm.tabular.pair_file import PairFile

if TYPE_CHECKING:
    from dlstm.inference.engine import Engine

T = TypeVar("T")

log = logging.getLogger(__name__)


def load_engine(folder: Path | None, device: str) -> "Engine":
    from dlstm.inference.engine import Engine

    return Engine(folder, device)


def printable(text: str) -> Text:
    """Neither rich's markup nor a terminal's control codes."""
    return Text(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in columns:
        table.add_column(printable(column), overflow="fold")
    for row in rows:
        table.add_row(*map(printable, row))
    Console().print(table)


def in_blocks(items: Iterable[T], size: int, total: int, description: str) -> Iterator[list[T]]:
    """With a progress bar, where there is a terminal to show it."""
    remaining, console = iter(items), Console(stderr=True)
    blocks = iter(lambda: list(itertools.islice(remaining, size)), [])
    if total <= size or not console.is_terminal:
        yield from blocks
        return
    # Not `track`, which would send standard output to the bar's console.
    with Progress(console=console, transient=True, redirect_stdout=False) as progress:
        yield from progress.track(blocks, total=-(-total // size), description=description)


def output_format(output: Path | None, default: str, allowed: Collection[str]) -> str:
    if output is None or output == Path("-"):
        return default
    if output.suffix.lower() not in allowed or output.is_dir():
        raise DlstmError(
            f"{output}: an output is a file whose extension names its format, one of {', '.join(allowed)}."
        )
    return output.suffix.lower()


@contextmanager
def opened(output: Path | None) -> Iterator[IO[bytes]]:
    if output is None or output == Path("-"):
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    try:
        with atomic(output) as partial, partial.open("wb") as stream:
            yield stream
    except OSError as error:
        raise DlstmError(
            f"Cannot write {output}: {error.strerror}. Check the folder, and close the file if it is open."
        ) from error
    log.info("Wrote %s", output)


def count_checked(file: PairFile, check: Callable[[str, str], None]) -> int:
    """Read the file once before any model is loaded, so that a bad row is refused at once."""
    count = 0
    for row in file.rows():
        count += 1
        sentences, where = file.sentences(row), file.sheet.where(row.line)
        for sentence in sentences:
            check(sentence, where)
        if not all(sentences):
            log.warning("%s: a sentence is empty, so the pair gets no score", where)
    return count


def warn_unknown(where: str, sentences: Iterable[str]) -> None:
    for sentence in sentences:
        log.warning("%s: no word of %.60r has a vector, so its score means little", where, sentence)

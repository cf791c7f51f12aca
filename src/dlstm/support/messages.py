"""What a user reads on standard error: progress, notes, warnings and errors."""

import atexit
import gc
import itertools
import logging
import signal
import sys
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from dlstm.support.errors import DlstmError

T = TypeVar("T")

SHOWN = 5
QUIET_SECONDS = 1.0
_BAR = threading.Lock()

log = logging.getLogger(__name__)

WARNING = "Warning: "

ENDING_SIGNALS = [
    number for number in signal.Signals if number.name in ("SIGHUP", "SIGQUIT", "SIGTERM", "SIGXCPU")
]


def in_blocks(items: Iterable[T], size: int, total: int, description: str) -> Iterator[list[T]]:
    remaining = iter(items)
    return tracked(iter(lambda: list(itertools.islice(remaining, size)), []), total, description)


def tracked(blocks: Iterable[list[T]], total: int, description: str) -> Iterator[list[T]]:
    """Work that takes more than a moment gets a bar in a terminal. Work inside other work gets none."""
    if total < 2:  # rich takes longer to import than one pair takes to score
        yield from blocks
        return
    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    console = Console(stderr=True)
    if not (console.is_terminal or console.is_jupyter) or not _BAR.acquire(blocking=False):
        yield from blocks
        return
    columns = (*Progress.get_default_columns(), TimeElapsedColumn())
    progress = Progress(*columns, console=console, transient=True, redirect_stdout=False)
    task, timer = progress.add_task(description, total=total), threading.Timer(QUIET_SECONDS, progress.start)
    timer.daemon = True
    try:
        timer.start()
        for block in blocks:
            yield block
            progress.advance(task, len(block))
    finally:
        timer.cancel()
        timer.join()
        if progress.live.is_started:
            progress.stop()
        _BAR.release()


@contextmanager
def summed_up() -> Iterator[None]:
    """dlstm's warnings are of one kind if they have the same format string."""
    counts: Counter[str] = Counter()
    latest: dict[str, logging.LogRecord] = {}

    def is_shown(record: logging.LogRecord) -> bool:
        is_ours = record.name.startswith("dlstm") and record.name != __name__
        if record.levelno != logging.WARNING or not is_ours:
            return True
        if latest.get(kind := str(record.msg)) is not record:  # each handler asks in turn
            counts[kind] += 1
            latest[kind] = record
        return counts[kind] <= SHOWN

    # A logger's own filters do not see the records of the loggers below it.
    handlers = [
        *logging.getLogger("dlstm").handlers,
        *logging.root.handlers,
        *filter(None, [logging.lastResort]),
    ]
    for handler in handlers:
        handler.addFilter(is_shown)
    try:
        yield
    finally:
        for handler in handlers:
            handler.removeFilter(is_shown)
        for kind, count in counts.items():
            if count > SHOWN:
                last = latest[kind].getMessage()
                log.warning("%d more like this, %d in all. The last: %s", count - SHOWN, count, last)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Whatever sys.stderr is by now: a progress bar replaces it, to keep notes above itself.
        print(WARNING * (record.levelno >= logging.WARNING) + record.getMessage(), file=sys.stderr)


@contextmanager
def as_a_program() -> Iterator[None]:
    """Show the log, and end without a traceback or a partial file after a user's error or a signal."""
    logger = logging.getLogger("dlstm")
    logger.handlers, logger.propagate = [_Notes()], False
    logger.setLevel(logging.INFO)
    gc.set_threshold(200_000)  # importing torch and spaCy makes millions of objects, none of them garbage
    atexit.register(gc.freeze)  # nor need they be searched at exit
    for number in ENDING_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    except DlstmError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)

"""Show the first few warnings of a kind, and sum up the rest."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

SHOWN = 5

log = logging.getLogger(__name__)


@contextmanager
def summed_up() -> Iterator[None]:
    """dlstm's warnings are of one kind if they have the same format string."""
    counts: Counter[str] = Counter()
    latest: dict[str, logging.LogRecord] = {}

    def is_shown(record: logging.LogRecord) -> bool:
        if (
            record.levelno != logging.WARNING
            or not record.name.startswith("dlstm")
            or record.name == __name__
        ):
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
                log.warning(
                    "%d more like this, %d in all. The last: %s",
                    count - SHOWN,
                    count,
                    latest[kind].getMessage(),
                )

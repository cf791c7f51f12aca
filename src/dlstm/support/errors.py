"""The exceptions that users are meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager


class DlstmError(Exception):
    """A problem the user can mend. The message says what is wrong, where, and what to do."""

    exit_status = 2


class CorpusUnavailableError(DlstmError):
    exit_status = 69  # EX_UNAVAILABLE. On it, `./run` turns to the sample


@contextmanager
def needing_packages(subject: str) -> Iterator[None]:
    """dlstm-lite has all of the code, and only the packages that scoring needs."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise DlstmError(
            f"{subject} needs the package {str(error.name).partition('.')[0]}, which is not installed. dlstm-lite "
            "lacks it. Install the full dlstm, in a clone, with: pip install . && dlstm download"
        ) from error

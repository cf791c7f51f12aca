"""The exceptions that users are meant to read."""


class DlstmError(Exception):
    """A problem the user can mend. The message says what is wrong, where, and what to do."""

    exit_status = 2


class CorpusUnavailableError(DlstmError):
    exit_status = 69  # EX_UNAVAILABLE. On it, `./run` turns to the sample

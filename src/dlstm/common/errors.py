"""The one exception that users are meant to read."""


class DlstmError(Exception):
    """A problem the user can mend. The message says what is wrong, where, and what to do."""

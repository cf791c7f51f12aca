"""What every stage script shares: checked params, a checked key, a log, and errors without a traceback."""

import atexit
import gc
import logging
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from dlstm.support.errors import DlstmError
from dlstm.support.keys import refuse_if_key_is_stale
from dlstm.support.params import Params, load_params


class _WatchedParams:
    """Notes which keys a stage reads."""

    def __init__(self, params: Params) -> None:
        self._params = params
        self._read: dict[str, Any] = {}

    def __getattr__(self, key: str) -> Any:
        self._read[key] = getattr(self._params, key)
        return self._read[key]

    def refuse_if_edited(self) -> None:
        """DVC reads params after a stage ends, and would record old outputs under the new values."""
        current = load_params()
        if edited := [key for key, value in self._read.items() if getattr(current, key) != value]:
            raise DlstmError(
                f"{', '.join(edited)} in params.yaml changed while this stage ran. Run it again."
            )


def log_to_standard_error() -> None:
    logger = logging.getLogger("dlstm")
    logger.handlers, logger.propagate = [logging.StreamHandler()], False
    logger.setLevel(logging.INFO)


def run_stage(main: Callable[..., None]) -> None:
    """Call `main(params, *arguments)`, with the command line's words converted to its annotated types."""
    log_to_standard_error()
    # Searching torch's and spaCy's objects for garbage, in the run and at exit, slows every small stage.
    gc.freeze()
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    types = [kind for name, kind in main.__annotations__.items() if name not in ("params", "return")]
    arguments = [
        TypeAdapter(kind).validate_python(word) for kind, word in zip(types, sys.argv[1:], strict=True)
    ]
    try:
        params = _WatchedParams(load_params())
        main(params, *arguments)
        params.refuse_if_edited()
        refuse_if_key_is_stale(Path(sys.argv[0]))
    except DlstmError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
    except KeyboardInterrupt:
        sys.exit(130)

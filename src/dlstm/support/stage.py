"""What every stage script shares: checked params and versions, a log, and errors without a traceback."""

import atexit
import gc
import importlib.metadata
import logging
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from dlstm.support import paths
from dlstm.support.errors import DlstmError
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


def installed_version(package: str) -> str | None:
    """Without its local part, so that torch's CPU and CUDA builds agree."""
    try:
        return importlib.metadata.version(package).partition("+")[0]
    except importlib.metadata.PackageNotFoundError:
        return None


def key_versions(key: Path) -> dict[str, str]:
    return dict(line.split("==") for line in key.read_text().splitlines() if "==" in line)


def _refuse_other_versions(script: Path) -> None:
    """As on a node with another environment: the outputs would be recorded under the key's versions."""
    if script.is_relative_to(paths.SCRIPTS) and paths.key(script).is_file():
        for package, version in key_versions(paths.key(script)).items():
            if (installed := installed_version(package)) not in (version, None):
                raise DlstmError(
                    f"{package} {installed} is installed, and {paths.key(script)} says {version}. Install "
                    "that version, or renew the keys with: dvc repro --force --single-item keys"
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
        _refuse_other_versions(Path(sys.argv[0]))
        params = _WatchedParams(load_params())
        main(params, *arguments)
        params.refuse_if_edited()
    except DlstmError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
    except KeyboardInterrupt:
        sys.exit(130)

"""`dvc exp run --temp` and `--queue` work in a copy that has only what Git tracks."""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from dlstm.lab import paths
from dlstm.lab.scheduler.ticket import LOGS, STATE, param_values
from dlstm.support.errors import DlstmError

# A column that is called `data` must not lead the copy's outputs into the original.
NEVER_BORROWED = (paths.DATA, paths.MODELS, paths.RESULTS, LOGS, Path("dvc.lock"))


def prepare_copy() -> None:
    """Does nothing, except before the first stage that runs in such a copy."""
    original = Path(os.environ["DVC_ROOT"])
    if not original.samefile(".") and not STATE.exists():
        _borrow_ignored_files(original)
        subprocess.run([sys.executable, "-P", "-m", __name__], check=True)  # keeps DVC out of the stage


def _borrow_ignored_files(original: Path) -> None:
    """Link each file or folder that any param names and that only the original has."""
    for key, value in _texts(param_values(paths.PARAMS, [])[0]):
        path = Path(value)
        if os.path.isfile(original / path.parent):  # noqa: PTH113, since pathlib raises on a long text
            path = path.parent  # archive.zip/member
        if path in NEVER_BORROWED or not os.path.exists(original / path) or path.exists():  # noqa: PTH110
            continue
        if ".." in path.parts:
            raise DlstmError(
                f"{key} in params.yaml is {value}, which an experiment's temporary copy cannot reach. "
                f"Write it as {(original / value).resolve()}."
            )
        path.parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(original / path)


def _texts(value: object, key: str = "") -> Iterator[tuple[str, str]]:
    """At any depth, each with its dotted key."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _texts(inner, f"{key}.{name}".lstrip("."))
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item, key)
    elif isinstance(value, str):
        yield key, value


if __name__ == "__main__":
    from dlstm.lab.scheduler.dvc_project import DvcProject

    DvcProject(print).forget_uncached_folders()

"""`dvc exp run --temp` and `--queue` work in a copy that has only what Git tracks."""

import os
import subprocess
import sys
from pathlib import Path

from dlstm.lab import paths
from dlstm.lab.keys.writing import texts_in
from dlstm.lab.scheduler.ticket import LOGS, param_values
from dlstm.lab.scheduler.writers import STATE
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
    for key, value in texts_in(param_values(paths.PARAMS, [])[0]):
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


if __name__ == "__main__":
    from dlstm.lab.scheduler.dvc_project import DvcProject

    DvcProject(print, for_a_stage=True).forget_uncached_folders()

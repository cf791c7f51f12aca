"""`dvc exp run --temp` and `--queue` work in a copy that has only what Git tracks."""

import os
import subprocess
import sys
from pathlib import Path

from dlstm.lab.workflow import paths
from dlstm.lab.workflow.ticket import STATE, param_values
from dlstm.support.errors import DlstmError

MAY_NAME_A_PATH = [
    "own.train",
    "own.dev",
    "own.test",
    "peers",
    "parse.spacy_model",
    "parse.stanza_dir",
    "embeddings.name",
    "ists.align_vectors.name",
    "ists.joint_vectors.name",
    "transformer.encoder",
    "pretrained.encoder",
    "pretrained.nli",
]


def prepare_copy() -> None:
    """Does nothing, except before the first stage that runs in such a copy."""
    original = Path(os.environ["DVC_ROOT"])
    if not original.samefile(".") and not STATE.exists():
        _borrow_ignored_files(original)
        subprocess.run([sys.executable, "-P", "-m", __name__], check=True)  # keeps DVC out of the stage


def _borrow_ignored_files(original: Path) -> None:
    """Link each file or folder that the params name and that only the original has."""
    values = zip(MAY_NAME_A_PATH, param_values(paths.PARAMS, MAY_NAME_A_PATH), strict=True)
    for key, value in (
        (key, item) for key, given in values for item in (given if isinstance(given, list) else [given])
    ):
        if not isinstance(value, str):
            continue
        path = Path(value)
        if (original / path.parent).is_file():  # archive.zip/member
            path = path.parent
        if path.exists() or not (original / path).exists():
            continue
        if ".." in path.parts:
            raise DlstmError(
                f"{key} in params.yaml is {value}, which an experiment's temporary copy cannot reach. "
                f"Write it as {(original / value).resolve()}."
            )
        path.parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(original / path)


if __name__ == "__main__":
    from dlstm.lab.workflow.dvc_project import DvcProject

    DvcProject(print).forget_uncached_folders()

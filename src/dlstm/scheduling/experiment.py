"""`dvc exp run --temp` and `--queue` work in a copy that has only what Git tracks."""

import os
from pathlib import Path

from dlstm.scheduling.ticket import param_values
from dlstm.support import paths
from dlstm.support.errors import DlstmError

MAY_NAME_A_PATH = [
    "own.train",
    "own.dev",
    "own.test",
    "parse.spacy_model",
    "parse.stanza_dir",
    "embeddings.name",
    "ists.align_vectors.name",
    "ists.joint_vectors.name",
    "transformer.encoder",
    "pretrained.encoder",
    "pretrained.nli",
]


def borrow_ignored_files() -> None:
    """In such a copy, link each file or folder that the params name and that only the original has."""
    original = Path(os.environ["DVC_ROOT"])
    if original.samefile("."):
        return
    for key, value in zip(MAY_NAME_A_PATH, param_values(paths.PARAMS, MAY_NAME_A_PATH), strict=True):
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

"""The last step of `./run ship`. It is no stage, since DVC deletes a stage's outputs before it runs it."""

import shutil
import sys
from pathlib import Path

from dlstm.inference.folder import NAMES, SHIPPED, read_manifest
from dlstm.support import paths
from dlstm.support.errors import DlstmError
from dlstm.support.files import atomic


def ship(models: Path, destination: Path) -> None:
    """Only three whole models replace those that are there."""
    for name in NAMES:
        read_manifest(models / name)
    with atomic(destination) as partial:
        shutil.copytree(models, partial)


if __name__ == "__main__":
    try:
        ship(paths.TO_SHIP, SHIPPED)
    except DlstmError as error:
        sys.exit(f"Error: {error}")
    print(f"The package has the new models, with {paths.EXPORT} as `sick`. Commit src/dlstm/shipped.")

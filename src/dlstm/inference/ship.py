"""The last step of `./run ship`. It is no stage, since DVC deletes a stage's outputs before it runs it."""

import shutil
import sys
from pathlib import Path

from dlstm.inference.folder import SHIPPED, read_manifest
from dlstm.support import paths
from dlstm.support.errors import DlstmError
from dlstm.support.files import atomic


def ship(model: Path, destination: Path) -> None:
    """Only a whole model replaces the one that is there."""
    read_manifest(model)
    with atomic(destination) as partial:
        shutil.copytree(model, partial)


if __name__ == "__main__":
    try:
        ship(paths.TO_SHIP, SHIPPED)
    except DlstmError as error:
        sys.exit(f"Error: {error}")
    print(f"{paths.EXPORT} is now the shipped model. Commit src/dlstm/shipped.")

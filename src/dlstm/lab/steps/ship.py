"""The last step of `./run ship`. It is no stage, since DVC deletes a stage's outputs before it runs it."""

import shutil
from pathlib import Path

from dlstm.lab import paths
from dlstm.models.folder import NAMES, SHIPPED, read_manifest
from dlstm.support.files import atomic
from dlstm.support.messages import as_a_program


def ship(models: Path, destination: Path) -> None:
    """Only whole models replace those that are there."""
    for name in NAMES:
        read_manifest(models / name)
    with atomic(destination) as partial:
        shutil.copytree(models, partial)


if __name__ == "__main__":
    with as_a_program():
        ship(paths.TO_SHIP, SHIPPED)
    print(f"The package has the new models, with {paths.EXPORT} as `sick`. Commit src/dlstm/shipped.")

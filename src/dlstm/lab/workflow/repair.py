"""Find the outputs that came damaged from DVC's cache, and make them again."""

import argparse
import logging
import subprocess
import sys
from pathlib import Path

from dlstm.lab.workflow.dvc_project import DvcProject
from dlstm.support.errors import DlstmError
from dlstm.support.messages import as_a_program

COMMAND = "python -m dlstm.scheduling.repair"

log = logging.getLogger("dlstm")


def repair(files: list[Path], only_check: bool) -> None:
    """Of the stages that wrote `files`, or of all."""
    project = DvcProject(log.warning)
    places = {str(place) for file in files for place in (file, *file.parents)}
    damage = project.damage(
        name for name, node in project.nodes.items() if not files or places.intersection(node.task.outs)
    )
    listed = ", ".join(file for damaged in damage.values() for file in damaged)
    if only_check:
        if damage:
            raise DlstmError(f"Damaged: {listed}. Run `{COMMAND}`, and then your command again.")
        return
    # A stage whose inputs have changed would give other outputs. Those are for the next run to make.
    current = [project.address(name) for name in damage if not project.inputs_changed(name)]
    project.discard(damage)
    project.close()
    log.info(f"Damaged: {listed}. Deleted here and in the cache." if damage else "Nothing is damaged.")
    if current and subprocess.call([sys.executable, "-m", "dvc", "repro", "--single-item", *current]):
        raise DlstmError("The damage is deleted, but a stage failed, as shown above. Run the workflow again.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(COMMAND, description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="check only the stages that wrote these")
    parser.add_argument("--check", action="store_true", help="only name the damage, and fail if there is any")
    options = parser.parse_args()
    with as_a_program():
        repair(options.files, options.check)

"""Find the outputs that came damaged from DVC's cache, and make them again."""

import logging
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from dlstm.lab.scheduler.dvc_project import DvcProject
from dlstm.support.errors import DlstmError
from dlstm.support.messages import as_a_program

log = logging.getLogger("dlstm")


def refuse_damage(files: Sequence[Path] = ()) -> None:
    """In the outputs of the stages that wrote `files`, or of all. Only the guard of a stage names files."""
    project = DvcProject(log.warning, for_a_stage=bool(files))
    places = {str(place) for file in files for place in (file, *file.parents)}
    damage = project.damage(
        name for name, node in project.nodes.items() if not files or places.intersection(node.task.outs)
    )
    if damage:
        raise DlstmError(f"{_listed(damage)} Run `dlstm repair`, and then your command again.")


def repair_damage() -> None:
    project = DvcProject(log.warning)
    damage = project.damage(project.nodes)
    # A stage whose inputs have changed would give other outputs. Those are for the next run to make.
    current = [project.address(name) for name in damage if not project.inputs_changed(name)]
    project.discard(damage)
    project.close()
    log.info(f"{_listed(damage)} Deleted here and in the cache." if damage else "Nothing is damaged.")
    if current and subprocess.call([sys.executable, "-m", "dvc", "repro", "--single-item", *current]):
        raise DlstmError("The damage is deleted, but a stage failed, as shown above. Run the workflow again.")


def _listed(damage: Mapping[str, list[str]]) -> str:
    return f"Damaged: {', '.join(file for files in damage.values() for file in files)}."


if __name__ == "__main__":  # for the guard of a stage
    with as_a_program():
        refuse_damage(list(map(Path, sys.argv[1:])))

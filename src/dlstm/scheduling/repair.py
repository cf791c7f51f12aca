"""Find the outputs that came damaged from DVC's cache, and make them again."""

import argparse
import sys
from pathlib import Path

from dlstm.scheduling.dvc_project import DvcProject
from dlstm.scheduling.ticket import Ticket
from dlstm.support.errors import DlstmError
from dlstm.support.files import remove


def repair(files: list[Path], next_stage: str | None) -> None:
    """Checks the stages that wrote `files`, or all. Raises unless the run can go on to `next_stage`."""
    project = DvcProject(_warn)
    misnamed = project.evict_damaged_listings()
    places = {str(place) for file in files for place in (file, *file.parents)}
    needed = project.nodes[next_stage].upstream if next_stage else project.nodes
    lost = []
    for name, node in project.nodes.items():
        if files and places.isdisjoint(node.task.outs):
            continue
        wrong_folders = project.outputs_with_hash(name, misnamed)
        if not (damaged := wrong_folders or project.damaged_outputs(name)):
            continue
        is_current = not project.inputs_changed(name)
        project.evict(name)
        for out in node.task.outs:
            if any(Path(file).is_relative_to(out) for file in damaged):
                remove(Path(out))
        _warn(f"Damaged: {', '.join(damaged)}. Deleted here and in the cache.")
        if name not in needed and (not is_current or node.folder != "."):
            continue  # stale or opt-in: DVC runs it when it comes to it
        if not is_current or wrong_folders or not _remake(project, name):
            lost.append(name)
    if lost:
        raise DlstmError(
            f"The recorded outputs of {', '.join(lost)} were damaged and could not be made again as "
            "they were. The damage is deleted. Run `dvc repro` to recompute them and what follows."
        )


def _remake(project: DvcProject, name: str) -> bool:
    """A running DVC has passed this stage, and can go on only if the bytes are those that it recorded."""
    _warn(f"Running {name} again.")
    task = project.nodes[name].task
    ticket = Ticket(task, task.fingerprint())
    ticket.execute(threads=1)
    ticket.receipt.unlink()
    return project.store_if_as_recorded(name)


def _warn(message: str) -> None:
    print(message, file=sys.stderr)


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m dlstm.scheduling.repair", description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="check only the stages that wrote these")
    parser.add_argument("--before", metavar="STAGE", help="the stage that a running `dvc repro` has come to")
    options = parser.parse_args()
    try:
        repair(options.files, options.before)
    except DlstmError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
    except KeyboardInterrupt:
        sys.exit(130)

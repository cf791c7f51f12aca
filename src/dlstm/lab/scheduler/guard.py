"""Under `dvc repro`, check that a stage's inputs are whole and stay as they are, as a ticket does for Snakemake."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from dlstm.lab import paths
from dlstm.lab.scheduler.aftermath import Aftermath
from dlstm.lab.scheduler.dvc_lock import Claim
from dlstm.lab.scheduler.experiment import prepare_copy
from dlstm.lab.scheduler.ticket import Stamps, param_values, stamps
from dlstm.lab.scheduler.writers import STATE, no_other_writer, writing
from dlstm.support.errors import DlstmError
from dlstm.support.records import read_json, write_json

CHECKED = STATE / "checked.json"  # the stamps of the files that were checked, or that a stage wrote
OUTPUTS = [paths.DATA, paths.MODELS, paths.RESULTS, paths.EXTENSIONS / paths.DATA, paths.EXTENSION_MODELS]
NEVER_RESTORED = tuple(
    map(str, [paths.SOURCE, paths.WORKFLOW, paths.PINS, paths.SOURCES, paths.WATCHED, paths.ENVIRONMENT])
)


@contextmanager
def guarded(claim: Claim) -> Iterator[Callable[[], None]]:
    """DVC hashes a stage's inputs after it ends, and never reads what it has restored. Gives a check of the inputs."""
    name, inputs = (
        claim.address.rpartition(":")[2],
        sorted(claim.inputs - claim.outputs - {str(paths.PARAMS)}),
    )
    prepare_copy()
    with no_other_writer(name), writing(name) as writer:
        checked = _check_restored_files([*map(str, OUTPUTS), *inputs])
        before, params = stamps(inputs), param_values(paths.PARAMS, [])[0]

        def refuse_edits() -> None:
            after = stamps(inputs)
            edited = [file for file in sorted(before | after) if before.get(file) != after.get(file)]
            if param_values(paths.PARAMS, [])[0] != params:
                from dlstm.lab.scheduler.dvc_project import edited_params

                edited += edited_params(claim.address, params)
            if edited:
                raise DlstmError(
                    f"{', '.join(edited)} changed while {name} ran, so its outputs are not recorded. Run again."
                )

        try:
            yield refuse_edits
        finally:
            writer.sign()
        writer.refuse_if_not_alone()
        found, text = before | stamps([str(paths.PARAMS)]), paths.PARAMS.read_text()
        refuse_edits()
        write_json(CHECKED, checked | stamps(claim.outputs))
        Aftermath(claim.address, claim.dvc_process, writer.started_at, inputs, found, text).start()


def _check_restored_files(places: list[str]) -> Stamps:
    checked, found = read_json(CHECKED) if CHECKED.exists() else {}, stamps(places)
    new = [
        file
        for file, stamp in found.items()
        if checked.get(file) != stamp and not file.startswith(NEVER_RESTORED)
    ]
    # In a process of its own, since importing DVC changes how the stage's process logs.
    command = [sys.executable, "-P", "-m", "dlstm.lab.scheduler.repair", *new]
    if new and (status := subprocess.call(command)):
        sys.exit(status)
    return checked | found

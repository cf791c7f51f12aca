"""Under `dvc repro`, check that a stage's inputs are whole and stay as they are, as a ticket does for Snakemake."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from dlstm.lab import paths
from dlstm.lab.scheduler.experiment import prepare_copy
from dlstm.lab.scheduler.ticket import RWLOCK, STATE, Stamps, param_values, sole_writer, stamps
from dlstm.support.errors import DlstmError
from dlstm.support.records import read_json, write_json

CHECKED = STATE / "checked.json"  # the stamps of the files that were checked, or that a stage wrote
OUTPUTS = [paths.DATA, paths.MODELS, paths.RESULTS, paths.EXTENSIONS / paths.DATA, paths.EXTENSION_MODELS]
NEVER_RESTORED = tuple(map(str, [paths.SOURCE, paths.WORKFLOW, paths.PINS, paths.SOURCES, paths.ENVIRONMENT]))


@contextmanager
def guarded(address: str) -> Iterator[None]:
    """DVC hashes a stage's inputs after it ends, and never reads what it has restored."""
    name = address.rpartition(":")[2]
    locked = read_json(RWLOCK)  # asking DVC for the stage's files would take longer than many a stage
    outputs = set(map(os.path.relpath, locked["write"]))
    inputs = set(map(os.path.relpath, locked["read"])) - outputs - {str(paths.PARAMS)}
    prepare_copy()
    with sole_writer(name):
        checked = _check_restored_files([*map(str, OUTPUTS), *inputs])
        before, params = stamps(inputs), param_values(paths.PARAMS, [])[0]
        yield
        after = stamps(inputs)
        edited = [file for file in sorted(before | after) if before.get(file) != after.get(file)]
        if param_values(paths.PARAMS, [])[0] != params:
            from dlstm.lab.scheduler.dvc_project import edited_params

            edited += edited_params(address, params)
        if edited:
            raise DlstmError(
                f"{', '.join(edited)} changed while {name} ran, so its outputs are not recorded. Run again."
            )
        write_json(CHECKED, checked | stamps(outputs))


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

"""DVC hashes a stage's inputs once its process has ended, and would record the old outputs under an edited input.

So a small process outlives each stage, and takes such a record back.
"""

import json
import subprocess
import sys
import time
from dataclasses import asdict, dataclass
from pathlib import Path

from dlstm.lab import paths
from dlstm.lab.scheduler.dvc_lock import is_running
from dlstm.lab.scheduler.ticket import Stamps, edited_at, stamps


@dataclass(frozen=True)
class Aftermath:
    address: str  # as DVC's commands take it
    dvc_process: int
    started_at: int
    inputs: list[str]
    found: Stamps  # of the inputs and of params.yaml, before the stage's last check
    params: str  # the text of params.yaml at that time

    def start(self) -> None:
        command, nowhere = [sys.executable, "-P", "-m", __name__], subprocess.DEVNULL
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, start_new_session=True, text=True
        )
        assert process.stdin
        with process.stdin:
            json.dump([asdict(self), self._recorded_at()], process.stdin)

    def follow(self, last_recorded_at: int) -> None:
        while self._recorded_at() == last_recorded_at and is_running(self.dvc_process):
            time.sleep(0.1)
        now, recorded_at = stamps([*self.inputs, str(paths.PARAMS)]), self._recorded_at()
        different = (Path(file) for file in now | self.found if now.get(file) != self.found.get(file))
        edited = {file for file in different if self.started_at <= _changed_at(file) <= recorded_at}
        if not edited or recorded_at == last_recorded_at:
            return
        from ruamel.yaml import YAML

        from dlstm.lab.scheduler.dvc_project import DvcProject, edited_params

        if edited - {paths.PARAMS} or edited_params(self.address, YAML(typ="safe").load(self.params)):
            while is_running(self.dvc_process):
                time.sleep(0.1)
            DvcProject(print).forget(self.address.rpartition(":")[2])

    def _recorded_at(self) -> int:
        lock = Path(self.address.rpartition(":")[0] or "dvc.yaml").with_suffix(".lock")
        return _changed_at(lock) if lock.exists() else 0


def _changed_at(path: Path) -> int:
    """A deletion shows in the time of the folder."""
    return edited_at(next(place for place in (path, *path.parents) if place.exists()))


if __name__ == "__main__":
    fields, time_of_last_record = json.load(sys.stdin)
    Aftermath(**fields).follow(time_of_last_record)

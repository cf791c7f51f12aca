"""One writer for a stage's outputs, although a process or a job may outlive a killed run.

A lock is not enough: some shared file systems grant every lock, and exclude only processes of the same host.
"""

import fcntl
import os
import shutil
import socket
import subprocess
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from dlstm.support.errors import DlstmError
from dlstm.support.files import write_text

STATE = Path(".snakemake/dvc")
WRITERS = STATE / "writers"
AT_WORK = ("RUNNING", "SUSPENDED", "STOPPED", "SIGNALING", "COMPLETING", "RESIZING", "STAGE_OUT")
SECONDS_BETWEEN_LOOKS = 2


@dataclass(frozen=True)
class Writer:
    """It signs a list as it starts and as it ends. So does any other, even one on a node that Slurm has lost."""

    stage: str
    mark: str
    started_at: int  # by the file system's clock

    def sign(self) -> None:
        with signatures(self.stage).open("a") as stream:
            print(self.mark, file=stream)

    def signing(self, command: str) -> list[str]:
        """A shell signs after the command, since the command may outlive this process."""
        script = '/bin/sh -c "$1"; status=$?; echo "$2" >>"$3"; exit $status'
        return ["/bin/sh", "-c", script, "-", command, self.mark, str(signatures(self.stage).absolute())]

    def refuse_if_not_alone(self) -> None:
        if set(signatures(self.stage).read_text().split()) != {self.mark}:
            raise DlstmError(
                f"A process on another host ran {self.stage} at the same time, so its outputs are not recorded. "
                "Run again."
            )


def signatures(stage: str) -> Path:
    return WRITERS / f"{stage}.signed"


@contextmanager
def no_other_writer(stage: str) -> Iterator[int]:
    """Waits for one that is still at work. Gives the descriptor of the lock."""
    WRITERS.mkdir(parents=True, exist_ok=True)
    with (WRITERS / stage).open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            _say_waiting(stage)
            fcntl.flock(lock, fcntl.LOCK_EX)
        if job := _job_at_work(stage):
            _say_waiting(stage, f" as job {job}")
            while _job_at_work(stage):
                time.sleep(SECONDS_BETWEEN_LOOKS)
        yield lock.fileno()


@contextmanager
def writing(stage: str) -> Iterator[Writer]:
    write_text(_note(stage), note := f"{socket.gethostname()} {os.environ.get('SLURM_JOB_ID', '')}")
    signatures(stage).write_text(f"{(mark := uuid.uuid4().hex)}\n")
    try:
        yield Writer(stage, mark, signatures(stage).stat().st_mtime_ns)
    finally:
        with suppress(FileNotFoundError):
            if _note(stage).read_text() == note:
                _note(stage).unlink()


def _note(stage: str) -> Path:
    return WRITERS / f"{stage}.job"


def _job_at_work(stage: str) -> str | None:
    """On another host. On this one, the lock has told."""
    try:
        host, _, job = _note(stage).read_text().partition(" ")
    except FileNotFoundError:
        return None
    if (
        host == socket.gethostname()
        or job in ("", os.environ.get("SLURM_JOB_ID"))
        or not shutil.which("squeue")
    ):
        return None
    environment = {name: value for name, value in os.environ.items() if not name.startswith("SQUEUE_")}
    command = ["squeue", "--noheader", "--states=all", "--format=%T", "--jobs", job]
    answer = subprocess.run(command, env=environment, capture_output=True, text=True)
    if answer.returncode and "Invalid job id" not in answer.stderr:
        raise DlstmError(
            f"Job {job} may still be writing the outputs of {stage}, and Slurm does not say: {answer.stderr.strip()}\n"
            f"Run again once it answers. If you know that the job has ended, delete {_note(stage)}."
        )
    return job if answer.stdout.strip() in AT_WORK else None


def _say_waiting(stage: str, where: str = "") -> None:
    print(f"Waiting for {stage}, which an earlier run left running{where}", file=sys.stderr, flush=True)

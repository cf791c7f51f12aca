"""Run one stage without DVC, on any node: `python -m dlstm.lab.scheduler.ticket STAGE THREADS LATENCY`.

A ticket says what to run and on which inputs. A run that succeeds on those very inputs leaves a
receipt, and only outputs that match a receipt are recorded.
"""

import fcntl
import functools
import hashlib
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from dlstm.support.errors import DlstmError
from dlstm.support.files import PARTIAL_SUFFIX, remove
from dlstm.support.records import read_json, sha256, values_at, write_json

STATE = Path(".snakemake/dvc")
LOGS = Path("logs")
RWLOCK = Path(".dvc/tmp/rwlock")  # where DVC lists what the stage that it runs reads and writes
LARGE_BYTES = 64 * 2**20  # a larger input, such as a vector file, is known by its size and time
LOG_TAIL_LINES = 20

Stamps = dict[str, list[int]]


def log_path(stage: str) -> Path:
    return LOGS / f"{stage}.log"


def logged(stage: str, prefix: str) -> list[str]:
    """The lines of its log that start so. Few people read the log of a stage that succeeded."""
    log = log_path(stage)
    lines = log.read_text(errors="replace").splitlines() if log.is_file() else []
    return list(dict.fromkeys(line for line in lines if line.startswith(prefix)))


class StageFailedError(DlstmError):
    def __init__(self, message: str, exit_status: int) -> None:
        super().__init__(message)
        self.exit_status = exit_status


@dataclass(frozen=True)
class Task:
    """A stage as plain data. Paths are relative to the project."""

    name: str
    commands: list[str]
    folder: str
    deps: list[str]
    params: dict[str, list[str]]  # file to dotted keys; no keys means the whole file
    outs: list[str]

    def fingerprint(self) -> str:
        """Changes whenever the command, an input or a param does."""
        values = [param_values(Path(file), keys) for file, keys in self.params.items()]
        return hashlib.sha256(repr([self.commands, _contents(self.deps), values]).encode()).hexdigest()

    def contents(self) -> list[object]:
        """Changes whenever an output does."""
        return _contents(self.outs)


@dataclass(frozen=True)
class Ticket:
    task: Task
    fingerprint: str

    def save(self) -> None:
        write_json(STATE / "tickets" / self.task.name, asdict(self))

    @classmethod
    def load(cls, stage: str) -> "Ticket":
        fields = read_json(STATE / "tickets" / stage)
        return cls(Task(**fields["task"]), fields["fingerprint"])

    @property
    def receipt(self) -> Path:
        return STATE / "receipts" / self.task.name

    def is_fulfilled(self) -> bool:
        return self.receipt.exists() and read_json(self.receipt) == self._evidence()

    def refuse_if_inputs_changed(self) -> None:
        if self.task.fingerprint() != self.fingerprint:
            raise DlstmError(
                f"A param or an input of {self.task.name} changed during the run, "
                "so its outputs are not recorded. Run again."
            )

    def execute(self, threads: int) -> None:
        task, log = self.task, log_path(self.task.name)
        with sole_writer(task.name) as lock:
            if self.is_fulfilled():  # by a job that a killed run left in the queue
                return
            self.refuse_if_inputs_changed()
            self.receipt.unlink(missing_ok=True)
            for out in task.outs:
                remove(Path(out))
            log.parent.mkdir(parents=True, exist_ok=True)
            environment = {**os.environ, "DLSTM_THREADS": str(threads)}
            environment.pop("DVC_STAGE", None)  # by which a stage would think that DVC had started it
            with log.open("w") as stream:
                for command in task.commands:
                    print(f"$ {command}", file=stream, flush=True)
                    # The child inherits the lock, and holds it even if this process is killed.
                    status = subprocess.call(
                        command,
                        shell=True,
                        cwd=task.folder,
                        env=environment,
                        stdin=subprocess.DEVNULL,
                        stdout=stream,
                        stderr=stream,
                        pass_fds=[lock.fileno()],
                    )
                    if status:
                        tail = "\n".join(log.read_text(errors="replace").splitlines()[-LOG_TAIL_LINES:])
                        raise StageFailedError(
                            f"{task.name} failed with exit status {status}. Its log, {log}, ends:\n{tail}",
                            status,
                        )
            self.refuse_if_inputs_changed()
            if missing := [out for out in task.outs if not Path(out).exists()]:
                raise DlstmError(f"{task.name} did not write {', '.join(missing)}. See its log, {log}.")
            write_json(self.receipt, self._evidence())

    def _evidence(self) -> dict[str, object]:
        return {
            "fingerprint": self.fingerprint,
            "outs": {str(path): _stamp(path) for path in files_in(self.task.outs)},
        }


@contextmanager
def sole_writer(stage: str) -> Iterator[IO[str]]:
    """Waits for a process that outlived a killed run and is still writing this stage's outputs."""
    path = STATE / "writers" / stage
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            print(f"Waiting for {stage}, which an earlier run left running", file=sys.stderr, flush=True)
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield lock


def comes_true(condition: Callable[[], bool], seconds: float) -> bool:
    """A shared file system may show another node's files late, or show them and not yet open them."""
    deadline = time.monotonic() + seconds
    while True:
        with suppress(OSError):
            if condition():
                return True
        if time.monotonic() >= deadline:
            return False
        time.sleep(0.5)


def files_in(paths: Iterable[str]) -> list[Path]:
    found = (
        file for path in map(Path, paths) for file in ([path, *sorted(path.rglob("*"))]) if file.is_file()
    )
    return [
        file
        for file in found
        if not any(
            part in ("__pycache__", ".DS_Store") or part.endswith(PARTIAL_SUFFIX) for part in file.parts
        )
    ]


def _contents(paths: Iterable[str]) -> list[object]:
    return [
        [str(path), _stamp(path) if path.stat().st_size > LARGE_BYTES else sha256(path)]
        for path in files_in(paths)
    ]


def _stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


def param_values(file: Path, keys: list[str]) -> list[Any]:
    try:
        return values_at(_parsed(file.read_bytes()), keys)
    except (OSError, YAMLError) as error:
        raise DlstmError(f"Cannot read {file}: {error}") from error


def _run_as_job(stage: str, threads: int, latency: int) -> None:
    def inputs_have_arrived() -> bool:
        ticket = Ticket.load(stage)
        return ticket.task.fingerprint() == ticket.fingerprint

    if not comes_true(inputs_have_arrived, latency) and not (STATE / "tickets" / stage).exists():
        raise DlstmError(
            f"This node sees no ticket for {stage} after {latency} s. Either a later run withdrew it, "
            "or the file system is slow: then raise `latency-wait` in slurm/config.yaml."
        )
    Ticket.load(stage).execute(threads)


@dataclass(frozen=True)
class Node:
    task: Task
    upstream: list[str]
    meta: dict[str, Any]
    folder: str  # of its dvc.yaml: `.`, or that of a set of opt-in stages


def stamps(places: Iterable[str]) -> Stamps:
    """Of each file in these places. Unlike a hash, a stamp needs no reading, and shows an edit that was undone."""
    statuses = {str(file): file.stat() for file in files_in(places)}
    return {file: [status.st_ino, status.st_size, status.st_ctime_ns] for file, status in statuses.items()}


@functools.lru_cache(4)
def _parsed(content: bytes) -> Any:
    return YAML(typ="safe").load(content)


if __name__ == "__main__":
    try:
        _run_as_job(sys.argv[1], threads=int(sys.argv[2]), latency=int(sys.argv[3]))
    except DlstmError as error:
        with log_path(sys.argv[1]).open("a") as stream:  # the log is what Snakemake shows of a failed job
            print(str(error).partition(" Its log")[0], file=stream)
        sys.exit(str(error))

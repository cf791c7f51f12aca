"""Run one stage without DVC, on any node: `python -m dlstm.lab.scheduler.ticket STAGE THREADS LATENCY`.

A ticket says what to run and on which inputs. A run that succeeds on those very inputs leaves a
receipt, and only outputs that match a receipt are recorded.
"""

import functools
import hashlib
import json
import os
import stat
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from dlstm.lab import paths
from dlstm.lab.scheduler.writers import STATE, Writer, no_other_writer, signatures, writing
from dlstm.support.errors import DlstmError
from dlstm.support.files import PARTIAL_SUFFIX, remove
from dlstm.support.records import read_json, sha256, values_at, write_json

LOGS = Path("logs")
LARGE_BYTES = 64 * 2**20  # a larger input, such as a vector file, is known by its size and time
LOG_TAIL_LINES = 20
PROMISED = "DLSTM_PROMISED_PARAMS"  # the variable in which a stage learns the values that it was started for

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
        values = _values(self.params)
        return hashlib.sha256(repr([self.commands, _contents(self.deps), values]).encode()).hexdigest()

    def contents(self) -> list[object]:
        """Changes whenever an output does."""
        return _contents(self.outs)


@dataclass(frozen=True)
class Ticket:
    task: Task
    fingerprint: str

    def save(self) -> None:
        write_json(self.file, asdict(self))

    @classmethod
    def load(cls, stage: str) -> "Ticket":
        fields = read_json(STATE / "tickets" / stage)
        return cls(Task(**fields["task"]), fields["fingerprint"])

    @property
    def file(self) -> Path:
        return STATE / "tickets" / self.task.name

    @property
    def receipt(self) -> Path:
        return STATE / "receipts" / self.task.name

    def is_fulfilled(self) -> bool:
        return self.receipt.exists() and read_json(self.receipt) == self._evidence()

    def refuse_if_inputs_changed(self) -> None:
        if self.task.fingerprint() != self.fingerprint:
            raise _inputs_changed(self.task.name)

    def execute(self, threads: int, is_job: bool = False) -> None:
        task = self.task
        with no_other_writer(task.name) as lock:
            if self.is_fulfilled():  # by a job that a killed run left in the queue
                return
            if is_job and not self.file.exists():
                raise DlstmError(f"A later run has recorded {task.name}, or has withdrawn its ticket.")
            before, promised = _edit_times(task), json.dumps([task.name, task.params, _promise(task.params)])
            self.refuse_if_inputs_changed()
            self.receipt.unlink(missing_ok=True)
            with writing(task.name) as writer:
                for out in task.outs:
                    remove(Path(out))
                self._run(writer, lock, {"DLSTM_THREADS": str(threads), PROMISED: promised})
                writer.refuse_if_not_alone()
                self.refuse_if_inputs_changed()
                # An edit that was undone. A node may learn late of one from before the start, which is harmless.
                if any(at >= writer.started_at for _, at in _edit_times(task).items() - before.items()):
                    raise _inputs_changed(task.name)
                if missing := [out for out in task.outs if not Path(out).exists()]:
                    raise DlstmError(
                        f"{task.name} did not write {', '.join(missing)}. See its log, {log_path(task.name)}."
                    )
                write_json(self.receipt, {**self._evidence(), "writers": [writer.mark]})

    def _run(self, writer: Writer, lock: int, variables: dict[str, str]) -> None:
        task, log = self.task, log_path(self.task.name)
        log.parent.mkdir(parents=True, exist_ok=True)
        environment = {**os.environ, **variables}
        environment.pop("DVC_STAGE", None)  # by which a stage would think that DVC had started it
        with log.open("w") as stream:
            for command in task.commands:
                print(f"$ {command}", file=stream, flush=True)
                # The child inherits the lock, and holds it even if this process is killed.
                status = subprocess.call(
                    writer.signing(command),
                    cwd=task.folder,
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    stdout=stream,
                    stderr=stream,
                    pass_fds=[lock],
                )
                if status:
                    tail = "\n".join(log.read_text(errors="replace").splitlines()[-LOG_TAIL_LINES:])
                    raise StageFailedError(
                        f"{task.name} failed with exit status {status}. Its log, {log}, ends:\n{tail}", status
                    )

    def _evidence(self) -> dict[str, object]:
        signed = signatures(self.task.name)
        return {
            "fingerprint": self.fingerprint,
            "outs": {str(path): _stamp(path) for path in files_in(self.task.outs)},
            "writers": sorted(set(signed.read_text().split())) if signed.exists() else [],
        }


def refuse_other_params() -> None:
    """In a stage, as it reads params.yaml. An edit that is undone later would pass the check at its end."""
    if promised := os.environ.pop(PROMISED, None):
        stage, params, promise = json.loads(promised)
        if _promise(params) != promise:
            raise _inputs_changed(stage)


def _inputs_changed(stage: str) -> DlstmError:
    return DlstmError(
        f"A param or an input of {stage} changed during the run, so its outputs are not recorded. Run again."
    )


def _values(params: dict[str, list[str]]) -> list[list[Any]]:
    return [param_values(Path(file), keys) for file, keys in params.items()]


def _promise(params: dict[str, list[str]]) -> str:
    return hashlib.sha256(repr(_values(params)).encode()).hexdigest()


def _edit_times(task: Task) -> dict[Path, int]:
    """Not of what the stage `keys` writes: the next run does that anew, while a job of a killed run may go on."""
    renewed = (paths.KEYS, paths.SOURCES)
    files = (
        file
        for file in files_in(task.deps)
        if file.is_symlink() or not any(map(file.is_relative_to, renewed))
    )
    return {file: edited_at(file) for file in files}


def edited_at(file: Path) -> int:
    """A file that is linked into DVC's cache is read-only, and its status changes whenever DVC links it again."""
    status = file.stat()
    return status.st_ctime_ns if status.st_mode & stat.S_IWUSR else status.st_mtime_ns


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
    Ticket.load(stage).execute(threads, is_job=True)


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

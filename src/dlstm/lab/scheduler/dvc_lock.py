"""Keep DVC's lock while `dvc repro` runs a stage.

DVC frees it meanwhile, and notes its process id instead. A command on another host finds no such process and deletes
the note, and the run then fails as its stage ends.
"""

import atexit
import fcntl
import json
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from dlstm.support.errors import DlstmError
from dlstm.support.files import write_text

LOCK = Path(".dvc/tmp/lock")
RWLOCK = Path(".dvc/tmp/rwlock")  # where DVC lists what the stage that it runs reads and writes
BUSY = "Another run of snakemake or dvc is working in this folder. Wait for it to end, or stop it."
SECONDS_TO_WAIT = 120  # for a command that came in just before the stage
A_YEAR = 365 * 24 * 3600


class Claim(NamedTuple):
    """What DVC has noted of the stage that it runs. Asking DVC would take longer than many a stage."""

    address: str
    dvc_process: int
    inputs: set[str]
    outputs: set[str]


def keep_lock(address: str) -> Claim:
    """Until this process ends or DVC's does. The next run may then start, and waits for this stage."""
    noted, deadline = RWLOCK.read_text(), time.monotonic() + SECONDS_TO_WAIT
    while not (release := _take()):
        if time.monotonic() > deadline:
            raise DlstmError(BUSY)
        time.sleep(0.1)
    if '"pid"' not in noted:
        raise DlstmError(f"A DVC command on another host came in just as {address} started. Run again.")
    read, written = (json.loads(noted).get(kind, {}) for kind in ("read", "write"))
    *_, latest = chain(*read.values(), written.values())  # a killed run may have left notes too

    def release_after_dvc() -> None:
        while is_running(latest["pid"]):
            time.sleep(0.2)
        release()

    def restore_notes() -> None:
        """Another command may have come in before the lock was taken, or on a host that the lock does not reach."""
        if is_running(latest["pid"]):
            write_text(file, noted)

    file = RWLOCK.absolute()  # the stage may change its working folder
    atexit.register(restore_notes)
    threading.Thread(target=release_after_dvc, daemon=True).start()
    return Claim(address, latest["pid"], {*map(os.path.relpath, read)}, {*map(os.path.relpath, written)})


def is_running(process: int) -> bool:
    try:
        os.kill(process, 0)
    except (ProcessLookupError, PermissionError):
        return False
    return True


def _take() -> Callable[[], None] | None:
    """DVC's usual lock is a `flock` on a file that stays. Under `core.hardlink_lock` it is that the file exists."""
    try:
        stream = LOCK.open("r+")
    except FileNotFoundError:
        return _take_hard_link()
    if (
        os.fstat(stream.fileno()).st_mtime < time.time() + A_YEAR / 2
    ):  # the time of the other kind is its expiry
        with suppress(BlockingIOError):
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return stream.close
    stream.close()
    return None


def _take_hard_link() -> Callable[[], None] | None:
    claim, expiry = LOCK.with_name("stage.claim").absolute(), time.time() + A_YEAR
    write_text(claim, str(claim))
    os.utime(claim, (expiry, expiry))
    try:
        LOCK.hardlink_to(claim)
    except FileExistsError:
        return None

    def release() -> None:
        atexit.unregister(release)
        claim.with_name(LOCK.name).unlink(missing_ok=True)

    atexit.register(release)
    return release

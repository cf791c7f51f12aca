"""Writing that either completes or leaves the destination as it was."""

import os
import shutil
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

PARTIAL_SUFFIX = ".partial"  # .dvcignore lists it: what a killed process leaves is never hashed

_withheld = ContextVar[int]("withheld")  # the permissions that no output may give


@contextmanager
def as_private_as_inputs() -> Iterator[None]:
    """For a command. What it writes is no more readable than any file that it gave to `note_input`."""
    os.umask(usual := os.umask(0o077))
    token = _withheld.set(0)
    try:
        yield
    finally:
        _withheld.reset(token)
        os.umask(usual)


def note_input(status: os.stat_result) -> None:
    if (withheld := _withheld.get(None)) is None or not stat.S_ISREG(status.st_mode):
        return
    if not status.st_mode & stat.S_IROTH:
        is_for_our_group = status.st_mode & stat.S_IRGRP and status.st_gid == os.getegid()
        withheld |= stat.S_IRWXO | (0 if is_for_our_group else stat.S_IRWXG)
    _withheld.set(withheld)
    os.umask(os.umask(0o077) | withheld)


def is_too_readable(path: Path) -> bool:
    return bool(path.stat().st_mode & _withheld.get(0))


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def atomic(destination: Path) -> Iterator[Path]:
    """Yield a path to make a file or a folder at. It replaces `destination` on success."""
    destination = destination.resolve()  # write through a link, not over it
    destination.parent.mkdir(parents=True, exist_ok=True)
    partial = destination.with_name(f".{uuid.uuid4().hex}{PARTIAL_SUFFIX}")
    try:
        yield partial
        if partial.is_dir():
            remove(destination)
        elif destination.is_file():
            partial.chmod(stat.S_IMODE(destination.stat().st_mode) & ~_withheld.get(0))
        os.replace(partial, destination)
    finally:
        remove(partial)


def write_bytes(path: Path, content: bytes) -> None:
    with atomic(path) as partial:
        partial.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())

"""Writing that either completes or leaves the destination as it was."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PARTIAL_SUFFIX = ".partial"  # .dvcignore lists it: what a killed process leaves is never hashed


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
            shutil.copymode(destination, partial)
        os.replace(partial, destination)
    finally:
        remove(partial)


def write_bytes(path: Path, content: bytes) -> None:
    with atomic(path) as partial:
        partial.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())

"""Writing that either completes or leaves the destination as it was."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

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


def write_json(path: Path, data: object) -> None:
    write_text(path, json.dumps(data, indent=2, ensure_ascii=False, allow_nan=False) + "\n")


def write_metrics(path: Path, data: object) -> None:
    """JSON with six decimals, which keeps `dvc metrics diff` and `git diff` legible."""
    write_json(path, json.loads(json.dumps(data), parse_float=lambda text: round(float(text), 6)))


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8-sig"))


def sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def checksums(places: Iterable[Path]) -> dict[str, str]:
    """Of these files, and of every file in these folders."""
    files = (file for place in places for file in (place, *sorted(place.rglob("*"))))
    return {file.as_posix(): sha256(file) for file in files if file.is_file()}

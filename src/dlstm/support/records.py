"""JSON, checksums and versions, as the stages record them."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from dlstm.support.files import write_text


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


def key_versions(key: Path) -> dict[str, str]:
    lines = key.read_text().splitlines()
    return {name: version for name, _, version in (line.partition("==") for line in lines) if version}


def recorded_versions(keys: Iterable[Path]) -> dict[str, str]:
    """The versions in these keys and folders of keys, which agree, since one stage writes them all."""
    files = (file for key in keys for file in (key.glob("*.txt") if key.is_dir() else [key]))
    return dict(sorted(item for file in files for item in key_versions(file).items()))


def values_at(everything: Any, keys: list[str]) -> list[Any]:
    values = []
    for key in keys:
        value = everything
        for part in key.split("."):
            value = value.get(part) if isinstance(value, dict) else None
        values.append(value)
    return values or [everything]

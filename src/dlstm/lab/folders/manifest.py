"""What dlstm wrote into a workflow folder, by which a refresh tells that from its user's work."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from dlstm.lab.folders.template import TEMPLATE, body, read_yaml
from dlstm.lab.params import Params
from dlstm.support.errors import DlstmError
from dlstm.support.records import read_json

FORMAT_VERSION = 2
MANIFEST = "dlstm-workflow.json"
# A folder of format 1 has no such record. This file has one for each release that made such folders.
RELEASES = TEMPLATE / "workflow/releases.json"
ABSENT = "absent"


@dataclass(frozen=True)
class Manifest:
    files: dict[str, str]  # a hash by path
    stages: dict[str, dict[str, str]]  # a hash by stage and key
    params: list[str]  # every dotted key that the release knew

    @classmethod
    def of(cls, code: Mapping[str, bytes], dag: Any) -> "Manifest":
        return cls(
            {name: hashed(content) for name, content in code.items()},
            {name: stage_hashes(stage) for name, stage in dag["stages"].items()},
            list(_dotted_keys(Params)),
        )

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        if not (file := folder / MANIFEST).is_file():
            raise DlstmError(
                f"{folder} was not made by `dlstm init`: it has no {MANIFEST}. Leave out --refresh."
            )
        try:
            fields = read_json(file)
            if (version := fields.pop("format_version")) > FORMAT_VERSION:
                raise DlstmError(f"{folder} has format {version}, newer than this dlstm. Upgrade dlstm.")
            if version > 1:
                return cls(**fields)
        except (ValueError, KeyError, TypeError) as error:
            raise DlstmError(f"{file} is damaged ({error}). Take it back from Git or a backup.") from error
        return cls.of_release(folder)

    @classmethod
    def of_release(cls, folder: Path) -> "Manifest":
        """Of the release whose files are most like the folder's. It lists each stage in every form that it had."""
        release = max(  # the latest comes first, and wins if the folder has no code at all
            read_json(RELEASES).values(),
            key=lambda own: sum(
                file_hash(folder / name) == written for name, written in own["files"].items()
            ),
        )
        found, stages = read_yaml(folder / "dvc.yaml").get("stages", {}), {}
        for name, forms in release["stages"].items():
            hashes = stage_hashes(found.get(name, {})).items()
            alike = [len(hashes & form.items()) for form in forms]
            stages[name] = forms[alike.index(max(alike))]
        return cls(release["files"], stages, release["params"])

    def as_json(self) -> bytes:
        return json.dumps({"format_version": FORMAT_VERSION, **asdict(self)}, indent=2).encode() + b"\n"


def hashed(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def file_hash(file: Path) -> str:
    return hashed(file.read_bytes()) if file.is_file() else "folder" if file.exists() else ABSENT


def stage_hashes(stage: Any) -> dict[str, str]:
    """Of each key's value, whatever its layout and comments."""
    return {
        key: hashed(json.dumps(value, sort_keys=True, default=str).encode())
        for key, value in {**stage, **body(stage)}.items()
        if key != "do"
    }


def _dotted_keys(section: Any) -> Iterator[str]:
    for key, field in getattr(section, "model_fields", {}).items():
        yield key
        yield from (f"{key}.{inner}" for inner in _dotted_keys(field.annotation))

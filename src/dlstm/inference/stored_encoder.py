"""Keep a folder's transformer to its own files. `load_encoder` is what refuses code and pickles."""

import json
import re
from pathlib import Path
from typing import Any

from dlstm.inference.folder import ENCODER, Manifest, damaged
from dlstm.inference.trust import Trust

SETTINGS = re.compile(rf"{ENCODER}/(.*config|special_tokens_map|.*\.index)\.json", re.IGNORECASE)
# transformers opens or downloads what these name. `save_pretrained` writes none of them.
NAMING_KEY = re.compile(r".*_files?|(?!_?name_or_path).*_path|vocab|merges|init_inputs|backbone")


def check_encoder(folder: Path, manifest: Manifest, trust: Trust) -> None:
    if f"{ENCODER}/config.json" not in manifest.files:  # a missing folder would be sought on Hugging Face
        raise damaged(folder, f"{ENCODER}/config.json is missing")

    def check(settings: dict[str, Any]) -> dict[str, Any]:
        for key, value in settings.items():
            if NAMING_KEY.fullmatch(key) and value and isinstance(value, str | list):
                trust.refuse(f"{key} in {name} names {value!r:.80}. Export the model again")
        for shard in dict(settings.get("weight_map", {})).values():
            if f"{ENCODER}/{shard}" not in manifest.files:
                raise damaged(folder, f"{name} names {shard!r}, which is none of its files")
        return settings

    for name in filter(SETTINGS.fullmatch, manifest.files):
        try:
            json.loads((folder / name).read_bytes(), object_hook=check)
        except (ValueError, TypeError) as error:
            raise damaged(folder, f"{name} cannot be read: {error}") from error

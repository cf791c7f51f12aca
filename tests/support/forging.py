"""Edit a model folder as its author could: with every checksum right."""

import hashlib
import json

from dlstm.support.records import read_json, sha256, write_json


def reseal(folder, files=None):
    """By default it lists every file that is there."""
    content = read_json(folder / "model.json")
    del content["checksum"]
    present = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    content["files"] = {name: sha256(folder / name) for name in files or present if name != "model.json"}
    checksum = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
    write_json(folder / "model.json", {**content, "checksum": checksum})


def set_text(folder, file, section, **settings):
    content = read_json(folder / file)
    content.get("text", content)[section] |= settings
    write_json(folder / file, content)
    reseal(folder)


def set_keys(folder, file, **values):
    write_json(folder / file, (read_json(folder / file) if (folder / file).exists() else {}) | values)
    reseal(folder)

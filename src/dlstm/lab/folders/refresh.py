"""`dlstm init --refresh`: bring a workflow folder up to this dlstm, or change nothing.

Each file, and each key of a stage, is compared three ways: as dlstm wrote it, as it is, and as dlstm would write
it now. What the user has left alone is replaced, and what only the user has changed stays. If both have
changed it, or if the folder would not work afterwards, the refresh is refused.
"""

import logging
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Collection, Iterator, Mapping, MutableMapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from dlstm.lab import paths
from dlstm.lab.folders import template
from dlstm.lab.folders.creation import write_local_files
from dlstm.lab.folders.manifest import ABSENT, MANIFEST, Manifest, file_hash, hashed, stage_hashes
from dlstm.lab.folders.template import as_yaml, body, read_yaml
from dlstm.lab.params import Params
from dlstm.support.errors import DlstmError
from dlstm.support.files import PARTIAL_SUFFIX, remove, write_bytes
from dlstm.support.records import values_at

BACKUPS = "before-refresh"

Changes = dict[str, bytes | None]  # the new content of each file, or None to delete it

log = logging.getLogger(__name__)


def refresh(folder: Path) -> None:
    then = Manifest.read(folder)
    params, dag = (read_yaml(folder / name) for name in ("params.yaml", "dvc.yaml"))
    before = {"params.yaml": as_yaml(params), "dvc.yaml": as_yaml(dag)}
    corpus, models = values_at(params, ["corpus", "select.models"])
    new_dag = template.dag_for(str(corpus), models if isinstance(models, list) else [])
    code = template.code_for(new_dag)
    now = Manifest.of(code, new_dag)

    _add_missing(params, template.params_for(str(corpus), new_dag), Params)
    retired = _drop(params, set(then.params) - set(now.params))
    changes, conflicts = _merge_files(folder, then, code)
    if conflicts := conflicts + _merge_stages(dag.setdefault("stages", {}), then, new_dag["stages"]):
        raise DlstmError(
            f"{folder} was not refreshed, because you and this dlstm have both changed:\n"
            + "".join(f"  {conflict}\n" for conflict in conflicts)
            + "Move each of these files or stages out of the folder, and refresh again. Then make your changes "
            "in the new ones. The folder still runs as it is."
        )
    for name, content in {"params.yaml": as_yaml(params), "dvc.yaml": as_yaml(dag)}.items():
        if content != before[name]:  # a comment may go with the key that it stood beside
            old = (folder / name).read_bytes()
            changes |= {f"{BACKUPS}/{hashed(old)}-{name}": old, name: content}

    with _tentatively(folder, changes):
        own = [
            str(file) for file in _python_files(folder) if (folder / file).read_bytes() != code.get(str(file))
        ]
        _refuse_if_broken(folder, own)
        write_bytes(folder / MANIFEST, now.as_json())
    _remove_emptied_folders(folder, changes)
    write_local_files(folder, str(corpus))
    for words, names in {
        "Your own code stays": own,
        "These params are retired, and were taken out": retired,
        "The earlier params.yaml or dvc.yaml is kept as": [
            name for name in changes if name.startswith(BACKUPS)
        ],
    }.items():
        if names:
            log.info("%s: %s", words, ", ".join(names))


def _add_missing(params: MutableMapping[str, Any], wanted: Mapping[str, Any], section: Any) -> None:
    """At any depth. A key that was left out gets the default that stood in for it, so no result changes."""
    for key, value in wanted.items():
        field = section.model_fields[key]
        is_section = hasattr(field.annotation, "model_fields")  # and not a mapping of the user's own names
        if is_section and isinstance(params.get(key), MutableMapping):
            _add_missing(params[key], value, field.annotation)
        elif key not in params:
            params[key] = value if field.is_required() else to_jsonable_python(field.default)


def _drop(params: MutableMapping[str, Any], keys: Collection[str]) -> list[str]:
    """Returns those of the dotted keys that were there."""
    dropped = []
    for key in sorted(keys):
        above, _, name = key.rpartition(".")
        (section,) = values_at(params, [above] if above else [])
        if isinstance(section, MutableMapping) and name in section:
            del section[name]
            dropped.append(key)
    return dropped


def _merge_files(folder: Path, then: Manifest, code: Mapping[str, bytes]) -> tuple[Changes, list[str]]:
    """Returns what to write, and the conflicts. A file that is missing is written anew."""
    changes: Changes = {}
    conflicts = []
    for name in sorted({*then.files, *code}):
        written, found = then.files.get(name, ABSENT), file_hash(folder / name)
        wanted = hashed(code[name]) if name in code else ABSENT
        if found != wanted and found in (written, ABSENT):
            changes[name] = code.get(name)
        elif wanted not in (found, written):
            conflicts.append(name)
    return changes, conflicts


def _merge_stages(stages: MutableMapping[str, Any], then: Manifest, wanted: Mapping[str, Any]) -> list[str]:
    """Changes `stages` in place, and returns the conflicts."""
    conflicts = []
    for name in dict.fromkeys([*wanted, *then.stages]):
        if name not in stages:
            stages.update({name: wanted[name]} if name in wanted else {})
            continue
        stage, written = stages[name], then.stages.get(name, {})
        found, new = stage_hashes(stage), stage_hashes(wanted.get(name, {}))
        edited = {key for key in {*found, *written} if found.get(key) != written.get(key)}
        both = {key for key in edited if new.get(key) not in (found.get(key), written.get(key))}
        if clashes := both if name in wanted else edited:
            conflicts.append(f"dvc.yaml, stage {name}: {', '.join(sorted(clashes))}")
        elif name not in wanted:
            del stages[name]
        elif any(found.get(key) != new.get(key) for key in {*found, *new} - edited):
            for key in edited:
                source, target = (own if key == "foreach" else body(own) for own in (stage, wanted[name]))
                target.pop(key, None)
                target.update({key: source[key]} if key in source else {})
            stages[name] = wanted[name]
    return conflicts


@contextmanager
def _tentatively(folder: Path, changes: Changes) -> Iterator[None]:
    """Make the changes, and undo them on any error. After `kill -9`, another refresh completes them."""
    with tempfile.TemporaryDirectory(PARTIAL_SUFFIX, ".", folder) as scratch, ExitStack() as undo:
        undo.callback(_remove_emptied_folders, folder, changes)
        for number, (name, content) in enumerate(changes.items()):
            if (file := folder / name).exists():
                undo.callback(os.replace, shutil.copy2(file, Path(scratch, str(number))), file.resolve())
            else:
                undo.callback(remove, file)
            if content is None:
                file.unlink()
            else:
                write_bytes(file, content)
        yield
        undo.pop_all()


def _remove_emptied_folders(folder: Path, changes: Changes) -> None:
    """Python would still import one as a package."""
    for place in sorted({above for name in changes for above in Path(name).parents[:-1]}, reverse=True):
        if (folder / place).is_dir() and {entry.name for entry in (folder / place).iterdir()} <= {
            "__pycache__"
        }:
            remove(folder / place)


def _python_files(folder: Path) -> list[Path]:
    files = template.files_under(folder, [f"{paths.SOURCE}/dlstm", str(paths.SCRIPTS)])
    return [file for file in files if file.suffix == ".py"]


def _refuse_if_broken(folder: Path, own_code: list[str]) -> None:
    """The folder's code is asked, since its user may have added params to it."""
    check = subprocess.run(
        [sys.executable, "-BP", "-m", "dlstm.lab.folders.check", *own_code],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": str((folder / paths.SOURCE).resolve())},
        capture_output=True,
        text=True,
    )
    if check.returncode:
        raise DlstmError(
            f"{folder} was not refreshed, because it would not work with this dlstm:\n"
            f"{check.stderr.strip().removeprefix('Error: ')}\n"
            "Mend that, or take it out until after the refresh. Nothing was changed."
        )

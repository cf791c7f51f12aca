"""Whether the outputs that a commit, an experiment or the workspace has recorded follow from its code and params."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from dvc.api import DVCFileSystem
from dvc.exceptions import DvcException

from dlstm.lab import paths
from dlstm.support.errors import DlstmError
from dlstm.support.records import read_json, values_at

Entry = Mapping[str, Any]  # of a stage, or of one of its files, in dvc.lock


class Record:
    """One run's dvc.lock, less the stages that its dvc.yaml no longer has."""

    def __init__(
        self, files: DVCFileSystem, lock: Mapping[str, Entry], params: Any, is_workspace: bool
    ) -> None:
        self._repo, self._params, self._is_workspace = files.repo, params, is_workspace
        defined = {getattr(stage, "name", None) for stage in files.repo.index.stages}  # a .dvc file has none
        self._stages = {name: stage for name, stage in lock.items() if name in defined}
        self._outputs = {
            Path(out["path"]): (name, out)
            for name, stage in self._stages.items()
            for out in stage.get("outs", ())
        }

    @property
    def outputs(self) -> list[Path]:
        return list(self._outputs)

    def stale(self, places: Iterable[Path]) -> dict[str, str]:
        """Of the stages behind these outputs, those that would run again, each with what has changed."""
        behind: dict[str, None] = {}  # each after the stages before it

        def visit(place: Path) -> None:
            for name, _ in self._overlapping(place).values():
                if name not in behind:
                    for dep in self._stages[name].get("deps", ()):
                        visit(Path(dep["path"]))
                    behind[name] = None

        for place in places:
            visit(place)
        if self._is_workspace:
            changes = self._status(behind)
        else:
            changes = {name: list(self._changes(self._stages[name])) for name in behind}
        return {name: ", ".join(changes[name]) for name in behind if changes.get(name)}

    def _overlapping(self, place: Path) -> dict[Path, tuple[str, Entry]]:
        return {
            out: own
            for out, own in self._outputs.items()
            if out.is_relative_to(place) or place.is_relative_to(out)
        }

    def _status(self, stages: Iterable[str]) -> dict[str, list[str]]:
        try:
            status = self._repo.status(targets=list(stages))
        except (DvcException, OSError) as error:
            raise DlstmError(f"DVC cannot say whether the workspace is up to date: {error}") from error
        return {name: list(_in_status(problems)) for name, problems in status.items()}

    def _changes(self, stage: Entry) -> Iterator[str]:
        """What `dvc status` would find. It cannot be asked of a commit, whose data are not in Git."""
        for key, value in stage.get("params", {}).get(str(paths.PARAMS), {}).items():
            if values_at(self._params, [key]) != [value]:
                yield f"{key} in {paths.PARAMS}"
        for dep in stage.get("deps", ()):
            with suppress(OSError, ValueError):  # what neither Git nor the cache has cannot be checked
                if self._hash(Path(dep["path"]), dep.get("nfiles")) not in (None, dep["md5"]):
                    yield dep["path"]

    def _hash(self, place: Path, files: int | None) -> str | None:
        """As the stages before have left it, or as Git has it. None if that is not known."""
        outputs = self._overlapping(place)
        (named,) = values_at(self._params, [place.name]) if place.parent == paths.SOURCES else [None]
        if place.name.startswith("own.") and isinstance(named, str):  # a link to the user's file
            return self._in_git(Path(named)).get(Path(named), str(outputs[place][1]["md5"]))
        if place in outputs:
            return str(outputs[place][1]["md5"])
        hashes = {} if outputs else self._in_git(place)
        for out, (_, entry) in outputs.items():
            hashes |= {
                file: md5 for file, md5 in self._listing(out, entry).items() if file.is_relative_to(place)
            }
        if place in hashes or not hashes:
            return hashes.get(place)
        if len(hashes) < (files or 0):  # it also held a removed stage's outputs, or files that Git ignores
            return None
        names = {file.relative_to(place).as_posix(): md5 for file, md5 in hashes.items()}
        listing = [{"md5": names[name], "relpath": name} for name in sorted(names)]
        return _md5(json.dumps(listing).encode()) + ".dir"

    def _listing(self, out: Path, entry: Entry) -> dict[Path, str]:
        if out == paths.KEYS and paths.KEY_HASHES in self._outputs:  # the keys themselves are not cached
            hashes = read_json(self._cached(self._outputs[paths.KEY_HASHES][1]))
            return {Path(file): md5 for file, md5 in hashes.items()}
        if not entry["md5"].endswith(".dir"):
            return {out: entry["md5"]}
        return {out / file["relpath"]: file["md5"] for file in read_json(self._cached(entry))}

    def _cached(self, entry: Entry) -> Path:
        return Path(self._repo.cache.local.oid_to_path(entry["md5"]))

    def _in_git(self, place: Path) -> dict[Path, str]:
        git, root = self._repo.fs, self._repo.root_dir
        if not git.exists(path := git.join(root, place.as_posix())):
            return {}
        files = self._repo.dvcignore.find(git, path) if git.isdir(path) else [path]
        return {Path(file).relative_to(root): _md5(git.cat_file(file)) for file in files}


def _in_status(problems: Iterable[Any]) -> Iterator[str]:
    for problem in problems:
        if problem == "changed command":
            yield "its command"
        for changes in problem.values() if isinstance(problem, dict) else ():
            for file, state in changes.items():
                if isinstance(state, dict):
                    yield from (f"{key} in {file}" for key in state)
                elif state != "not in cache":
                    yield file


def _md5(content: bytes) -> str:
    return hashlib.md5(content, usedforsecurity=False).hexdigest()

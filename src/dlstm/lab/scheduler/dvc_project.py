"""Every use of DVC's private API, which is why pyproject.toml pins DVC exactly.

DVC is not thread-safe: make and use a `DvcProject` on one thread. Only `write_locks` may be called from another.
"""

import atexit
import hashlib
import os
import re
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import networkx
from dvc.dependency import ParamsDependency
from dvc.exceptions import DvcException
from dvc.lock import LockError, LockNoop
from dvc.repo import Repo
from dvc.rwlock import RWLockFileCorruptedError
from dvc.stage import PipelineStage
from dvc.stage.cache import RunCacheNotFoundError
from dvc.stage.serialize import to_lockfile
from dvc.utils.serialize import YAMLFileCorruptedError, dump_yaml, load_yaml, parse_yaml_for_update
from dvc.utils.strictyaml import YAMLSyntaxError, YAMLValidationError
from dvc_data.hashfile.build import build
from dvc_data.hashfile.hash_info import HashInfo
from dvc_data.hashfile.tree import Tree
from dvc_objects.errors import ObjectFormatError
from scmrepo.exceptions import SCMError

from dlstm.lab import paths
from dlstm.lab.scheduler.dvc_lock import BUSY, LOCK, RWLOCK
from dlstm.lab.scheduler.ticket import Node, Task, param_values
from dlstm.support.errors import DlstmError
from dlstm.support.files import atomic, remove
from dlstm.support.records import values_at


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except LockError as error:
        advice = ""
        if LOCK.exists() and LOCK.stat().st_nlink > 1:
            advice = f" With core.hardlink_lock, a killed run leaves its lock behind. Then delete {LOCK}."
        raise DlstmError(BUSY + advice) from error
    except (DvcException, SCMError) as error:
        message = f"DVC: {error}" + (f": {error.__cause__}" if error.__cause__ else "")
        if isinstance(error, YAMLSyntaxError | YAMLValidationError) and "dvc.lock" in str(error):
            message += (
                "\nA killed `dvc repro` can leave half a dvc.lock. Take it back from Git, or delete it, "
                "and run again: finished stages come from the cache."
            )
        if isinstance(error, RWLockFileCorruptedError):
            message += f"\nA killed run can leave half of this file. Delete {RWLOCK}, and run again."
        raise DlstmError(message) from error


class DvcProject:
    """Holds DVC's lock until the process ends."""

    @_plain_errors()
    def __init__(self, warn: Callable[[str], None], for_a_stage: bool = False) -> None:
        """`for_a_stage` is for a process that a stage has started, which holds the lock already."""
        self._warn = warn
        if not for_a_stage and not Path("dvc.yaml").is_file():
            raise DlstmError("There is no dvc.yaml here. Run this in the workflow's folder.")
        self._repo = Repo(".")
        if for_a_stage:
            self._repo.lock = LockNoop()
        self._repo.lock.lock()
        atexit.register(self.close)  # the kernel frees the usual lock, but not that of core.hardlink_lock
        graph = self._repo.index.graph  # edges point upstream
        ordered = in_order(self._repo)
        self._stages = {stage.name: stage for stage in ordered}
        if len(self._stages) != len(ordered):
            raise DlstmError("Two dvc.yaml files have a stage of the same name. Rename one.")
        self._unwritten: dict[Path, dict[str, Any]] = defaultdict(dict)
        self._writing = threading.Lock()
        self.nodes = {  # each after its upstream
            stage.name: Node(
                as_task(stage),
                [parent.name for parent in graph[stage] if isinstance(parent, PipelineStage)],
                dict(stage.meta or {}),
                os.path.relpath(Path(stage.path).parent),
            )
            for stage in ordered
        }

    @_plain_errors()
    def is_stale(self, name: str) -> bool:
        """Also refuses if `dvc repro` is running the stage on this host, with a command that has no guard."""
        stage = self._stages[name]
        try:
            return bool(stage.changed()) and not stage.frozen
        except FileNotFoundError:  # a link to a file that is gone
            return True

    @property
    def definitions(self) -> list[str]:
        """The files that say what the stages are. DVC reads them once, when it is opened."""
        dags = {os.path.relpath(stage.path) for stage in self._stages.values()}
        return [*dags, str(paths.PARAMS), ".dvcignore", ".dvc/config", ".dvc/config.local"]

    @property
    def locks(self) -> list[str]:
        return list(
            {os.path.relpath(Path(stage.path).with_suffix(".lock")) for stage in self._stages.values()}
        )

    @property
    def cache(self) -> str:
        return str(self._repo.cache.local.path)

    def runs_every_time(self, name: str) -> bool:
        return bool(self._stages[name].always_changed or self._stages[name].is_callback)

    def close(self) -> None:
        if self._repo.lock.is_locked:
            self._repo.lock.unlock()

    def address(self, name: str) -> str:
        """As DVC's commands take it."""
        return str(self._stages[name].addressing)

    @_plain_errors()
    def damage(self, names: Iterable[str]) -> dict[str, list[str]]:
        """The outputs that DVC takes for the recorded ones and that are not. It never reads what it restores."""
        misnamed, found = set(self._damaged_listings().values()), {}
        for name in names:
            damaged = [out.fs_path for out in self._stages[name].outs if out.hash_info.value in misnamed]
            damaged += [file for file, md5 in self._trusted_hashes(name).items() if not _has_hash(file, md5)]
            if damaged:
                found[name] = list(map(os.path.relpath, damaged))
        return found

    @_plain_errors()
    def discard(self, damage: Mapping[str, list[str]]) -> None:
        """Delete the damaged outputs, and the damaged objects of the cache."""
        for listing, misnamed in self._damaged_listings().items():
            self._evict(listing)
            if misnamed:
                self._cached(misnamed).unlink(missing_ok=True)
        for name, files in damage.items():
            self._evict_damaged(name)
            for out in self.nodes[name].task.outs:
                if any(Path(file).is_relative_to(out) for file in files):
                    remove(Path(out))

    @_plain_errors()
    def inputs_changed(self, name: str) -> bool:
        stage = self._stages[name]
        return bool(stage.changed_stage() or any(dep.status() for dep in stage.deps))

    @_plain_errors()
    def forget(self, name: str) -> None:
        """Drop the stage from the run cache and from dvc.lock, so that either tool has to run it."""
        stage = self._stages[name]
        for runs in list(Path(self._repo.stage_cache.cache_dir).glob("*/*")):  # of one command and its inputs
            with suppress(YAMLFileCorruptedError):  # DVC drops such an entry itself
                if any(load_yaml(run).get("cmd") == stage.cmd for run in runs.iterdir()):
                    remove(runs)
        with self._writing:
            self._unwritten[Path(stage.path).with_suffix(".lock")][name] = None
        self.write_locks()

    def forget_uncached_folders(self) -> None:
        """Drop from dvc.lock each folder that the cache lacks and of which a stage reads a part.

        `dvc exp run` looks for that part in the folder's old listing, even after it has restored a new one.
        """
        above_inputs = {
            above for node in self.nodes.values() for dep in node.task.deps for above in Path(dep).parents
        }
        for name, stage in self._stages.items():
            folders = (out for out in stage.outs if Path(os.path.relpath(out.fs_path)) in above_inputs)
            if any(out.use_cache and out.changed_cache() for out in folders):
                self._unwritten[Path(stage.path).with_suffix(".lock")][name] = None
        self.write_locks()

    @_plain_errors()
    def restore(self, name: str) -> bool:
        """Put back the outputs of an earlier run on the same inputs, if the cache has them intact."""
        stage = self._stages[name]
        stage.remove_outs(ignore_remove=False, force=False)
        try:
            self._repo.stage_cache.restore(stage)
        except RunCacheNotFoundError:
            return False
        return not self._evict_damaged(name)

    @_plain_errors()
    def record(self, name: str, confirm: Callable[[], None]) -> None:
        """Cache the outputs. `confirm` runs once DVC has hashed the inputs, and may veto by raising."""
        stage = self._stages[name]
        with self._repo.scm_context(quiet=True):
            stage.save(run_cache=False)
            confirm()
            self._evict_damaged(name)
            stage.commit()
        # As under `dvc repro`, a stage with an uncached output gets no entry in the run cache.
        is_restorable = all(map(_is_stored, stage.outs))
        if is_restorable:
            self._repo.stage_cache.save(stage)
        with self._writing:
            self._unwritten[Path(stage.path).with_suffix(".lock")].update(to_lockfile(stage))
        if not is_restorable:  # only dvc.lock keeps it through a kill
            self.write_locks()

    def write_locks(self) -> None:
        """DVC's own writer overwrites in place, so a kill could leave half a dvc.lock."""
        with self._writing:
            while self._unwritten:
                path, entries = self._unwritten.popitem()
                content = parse_yaml_for_update(path.read_text(), path) if path.exists() else {}
                old = content.get("stages") or {}
                if all(old.get(name) == entry for name, entry in entries.items()):
                    continue
                merged = {name: entry for name, entry in {**old, **entries}.items() if entry}
                order = [name for name in self._stages if name in merged]  # not the order of finishing
                with atomic(path) as partial:
                    dump_yaml(
                        partial,
                        {"schema": "2.0", "stages": {name: merged[name] for name in [*order, *merged]}},
                    )

    def _trusted_hashes(self, name: str) -> dict[Path, str]:
        """What DVC believes of each file that it may have restored."""
        hashes: dict[Path, str] = {}
        for out in self._stages[name].outs:
            if not _is_stored(out) or out.hash_name != "md5" or not out.exists:
                continue
            # From the folder itself: its listing in the cache may be damaged too.
            found: Any = build(out.cache, out.fs_path, out.fs, "md5", dry_run=True, ignore=out.dvcignore)[-1]
            entries = found if isinstance(found, Tree) else [((), None, found.hash_info)]
            hashes |= {Path(out.fs_path, *key): hashed.value for key, _, hashed in entries}
        return hashes

    def _damaged_listings(self) -> dict[Path, str]:
        """Each with the hash of the folder that it now describes, if it still describes one.

        From such a listing DVC restores files under wrong names, and records that as a new result.
        """
        cache, found = self._repo.cache.local, {}
        for file in Path(cache.path).glob("*/*.dir"):
            if not _has_hash(file, md5 := file.parent.name + file.name):
                found[file] = ""
                with suppress(ObjectFormatError, KeyError, ValueError):
                    tree = Tree.load(cache, HashInfo("md5", md5))
                    tree.digest()
                    found[file] = "" if tree.oid == md5 else str(tree.oid)
        return found

    def _evict_damaged(self, name: str) -> bool:
        """Of the objects that stand for the stage's present outputs. Returns whether there were any."""
        objects = {self._cached(md5): md5 for md5 in self._trusted_hashes(name).values()}
        damaged = [file for file, md5 in objects.items() if file.exists() and not _has_hash(file, md5)]
        for file in damaged:
            self._evict(file)
        return bool(damaged)

    def _evict(self, file: Path) -> None:
        file.unlink(missing_ok=True)  # or DVC would keep it in place of the recomputed one
        self._warn(f"{os.path.relpath(file)} in the cache is damaged. It is deleted and made anew.")

    def _cached(self, md5: str) -> Path:
        return Path(self._repo.cache.local.oid_to_path(md5))


def _is_stored(out: Any) -> bool:
    return bool(out.use_cache or out.is_metric or out.is_plot)


def _has_hash(file: Path, md5: str) -> bool:
    with file.open("rb") as stream:
        digest = hashlib.file_digest(stream, lambda: hashlib.md5(usedforsecurity=False))
    return digest.hexdigest() == md5.removesuffix(".dir")


@_plain_errors()
def edited_params(address: str, earlier: object) -> list[str]:
    """Those of the stage's params that differ from `earlier`, the content that params.yaml had."""
    with Repo(".") as repo:
        keys = as_task(repo.stage.get_target(address)).params.get(str(paths.PARAMS))
    if keys is None:
        return []
    names = [f"{key} in {paths.PARAMS}" for key in keys] or [str(paths.PARAMS)]
    values = zip(names, values_at(earlier, keys), param_values(paths.PARAMS, keys), strict=True)
    return [name for name, old, new in values if old != new]


@_plain_errors()
def stage_problems() -> list[str]:
    """The code and the params that a stage names and the folder lacks. It needs no Git, and takes no lock."""
    problems = []
    with Repo(".", config={"core": {"no_scm": True}}) as repo:
        for stage in in_order(repo):
            task = as_task(stage)
            code = [Path(dep) for dep in task.deps if Path(dep).is_relative_to(paths.SOURCE)]
            scripts = re.findall(rf"{paths.LAUNCHER} (\S+)", "\n".join(task.commands))
            code += [paths.SCRIPTS / f"{script}.py" for script in scripts]
            lacking = [str(file) for file in code if not file.exists()]
            for dep in stage.deps:
                if isinstance(dep, ParamsDependency) and dep.exists:
                    lacking += sorted(set(dep.params) - dep.read_params(flatten=True).keys())
            problems += [f"The stage {task.name} needs {name}, which is not there." for name in lacking]
    return problems


def in_order(repo: Repo) -> list[Any]:
    """The stages, each after its upstream."""
    return [
        stage for stage in networkx.dfs_postorder_nodes(repo.index.graph) if isinstance(stage, PipelineStage)
    ]


def as_task(stage: Any) -> Task:
    params = [dep for dep in stage.deps if isinstance(dep, ParamsDependency)]
    return Task(
        name=stage.name,
        commands=stage.cmd if isinstance(stage.cmd, list) else [stage.cmd],
        folder=os.path.relpath(stage.wdir),
        deps=[os.path.relpath(dep.fs_path) for dep in stage.deps if dep not in params],
        params={os.path.relpath(dep.fs_path): list(dep.params) for dep in params},
        outs=[os.path.relpath(out.fs_path) for out in stage.outs],
    )

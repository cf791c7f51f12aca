"""The predictions of a commit, of a DVC experiment or of the workspace, read through DVC."""

import hashlib
import io
import logging
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from dvc.api import DVCFileSystem
from dvc.exceptions import DvcException
from ruamel.yaml import YAML
from scmrepo.exceptions import SCMError

from dlstm.lab import paths
from dlstm.lab.steps.alignments import PREDICTIONS, SystemOutputs
from dlstm.lab.steps.stored import read_pairs, read_predictions
from dlstm.siamese.sweep import read_choice
from dlstm.support.arrays import Array, load_tensors
from dlstm.support.errors import DlstmError
from dlstm.support.records import values_at
from dlstm.text.chunked import headline_sets
from dlstm.text.pairs import Pair

WORKSPACE = "workspace"
SPLITS = ("dev", "test")

log = logging.getLogger(__name__)


class Scored(NamedTuple):
    pairs: list[Pair]
    models: dict[str, Array]  # (seeds, pairs)


@dataclass(frozen=True)
class StoredRun:
    """Both fields of predictions are by split. A run of an earlier release has none for `dev`."""

    name: str
    params: dict[str, Any]
    relatedness: dict[str, Scored]
    alignment: dict[str, dict[str, SystemOutputs]]  # then by data set

    @classmethod
    def read(cls, name: str) -> "StoredRun":
        with closing(_open(name)) as files, tempfile.TemporaryDirectory() as scratch:
            copy = _Copy(name, files, Path(scratch))
            relatedness = {split: scored for split in SPLITS if (scored := _relatedness(copy, split))}
            alignment = {split: outputs for split in SPLITS if (outputs := _alignment(copy, split))}
        if not relatedness and not alignment:
            raise DlstmError(f"{name} has recorded no predictions. Run the workflow there first.")
        return cls(name, copy.params, relatedness, alignment)


class _Copy:
    """Fetches outputs into a scratch folder, under their own paths."""

    def __init__(self, name: str, files: DVCFileSystem, folder: Path) -> None:
        self._name, self._files, self.folder = name, files, folder
        self.params: dict[str, Any] = self._yaml(str(paths.PARAMS))
        recorded = self._yaml("dvc.lock")["stages"]
        defined = self._yaml("dvc.yaml")["stages"]
        stages = [stage for name, stage in recorded.items() if name.partition("@")[0] in defined]
        self._outputs = {Path(out["path"]) for stage in stages for out in stage.get("outs", ())}
        if stale := _unrecorded_params(self.params, stages):
            log.warning(
                "%s has changed %s in params.yaml since its stages ran. Run the workflow first",
                name,
                ", ".join(stale),
            )

    def fetch(self, *places: Path) -> bool:
        """False if no stage of this run has written one of them."""
        if not all(any(place.is_relative_to(out) for out in self._outputs) for place in places):
            return False
        for place in places:
            try:
                for file in self._listed(place):
                    self._fetch_file(file)
            except (OSError, DvcException, ValueError) as error:
                raise DlstmError(
                    f"DVC's cache lacks {place} of {self._name}, or has it damaged. If a remote has it, get it with: "
                    "dvc fetch --all-commits. Otherwise make it again: check that commit out, and run "
                    "the workflow."
                ) from error
        return True

    def _listed(self, place: Path) -> list[str]:
        if not (files := self._files.find(f"/{place}", detail=False)):
            raise FileNotFoundError(place)
        return list(files)

    def _fetch_file(self, file: str) -> None:
        content, recorded = self._files.read_bytes(file), self._files.info(file).get("md5")
        if (
            self._name != WORKSPACE
            and recorded
            and hashlib.md5(content, usedforsecurity=False).hexdigest() != recorded
        ):
            raise ValueError(file)
        (copy := self.folder / file.lstrip("/")).parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(content)

    def _yaml(self, file: str) -> Any:
        try:
            return YAML(typ="safe").load(io.BytesIO(self._files.read_bytes(f"/{file}")))
        except FileNotFoundError as error:
            raise DlstmError(
                f"{self._name} has no {file}. Run the workflow, and commit its {file}."
            ) from error


def _open(name: str) -> DVCFileSystem:
    if not Path("dvc.yaml").is_file():
        raise DlstmError("There is no dvc.yaml here. Run this in the workflow's folder.")
    files = DVCFileSystem(".", rev=None if name == WORKSPACE else name)
    try:
        files.ls("/")
    except (DvcException, SCMError) as error:
        raise DlstmError(
            f"{name} is neither a commit nor an experiment ({error}). `git log` and `dvc exp list` show them; "
            "a new folder needs a first commit."
        ) from error
    return files


def _relatedness(copy: _Copy, split: str) -> Scored | None:
    root, models = copy.folder, {}
    if split == "dev" and copy.fetch(paths.DEV_PREDICTIONS):
        models = read_predictions(root / paths.DEV_PREDICTIONS)
    if split == "test" and copy.fetch(paths.SWEEP_PREDICTIONS, paths.CHOICE):
        sweep = read_predictions(root / paths.SWEEP_PREDICTIONS)
        models = {
            model: sweep[point.name]
            for model, point in read_choice(root / paths.CHOICE).items()
            if point.name in sweep
        }
    if split == "test" and copy.fetch(paths.TUNED_RELATEDNESS):
        models |= read_predictions(root / paths.TUNED_RELATEDNESS)
    if copy.fetch(paths.EXPORTED_PREDICTIONS):
        models["exported"] = load_tensors(root / paths.EXPORTED_PREDICTIONS)[0][split]
    if not models or not copy.fetch(paths.pairs(split)):
        return None
    pairs = read_pairs(root / paths.pairs(split))
    return Scored(pairs, {model: scores for model, scores in models.items() if scores.shape[1] == len(pairs)})


def _alignment(copy: _Copy, split: str) -> dict[str, SystemOutputs]:
    found = {}
    for dataset in headline_sets(copy.params.get("ists", {}).get("datasets", ())):
        folders = [copy.fetch(folder / dataset) for folder in PREDICTIONS[split]]
        if any(folders) and copy.fetch(paths.ists_pairs(split, dataset)):
            found[dataset] = SystemOutputs.read(dataset, split, copy.folder)
    return found


def _unrecorded_params(params: Mapping[str, Any], stages: list[Mapping[str, Any]]) -> list[str]:
    """Those whose present value no stage has run with."""
    recorded: dict[str, list[object]] = {}
    for stage in stages:
        if stage["cmd"].split()[2:3] not in (["keys"], ["report/report"]):  # these two run after any edit
            for key, value in stage.get("params", {}).get(str(paths.PARAMS), {}).items():
                recorded.setdefault(key, []).append(value)
    return [key for key, values in recorded.items() if values_at(params, [key])[0] not in values]


def flattened(params: object, prefix: str = "") -> Iterator[tuple[str, object]]:
    """Each value under its dotted key."""
    if isinstance(params, dict):
        for key, value in params.items():
            yield from flattened(value, f"{prefix}.{key}".lstrip("."))
    else:
        yield prefix, params

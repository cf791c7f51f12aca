"""The predictions of a commit, of a DVC experiment or of the workspace, read through DVC."""

import hashlib
import io
import tempfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from dvc.api import DVCFileSystem
from dvc.exceptions import DvcException
from ruamel.yaml import YAML
from scmrepo.exceptions import SCMError

from dlstm.lab import paths
from dlstm.lab.steps.alignments import PREDICTIONS, SystemOutputs
from dlstm.lab.steps.freshness import Record
from dlstm.lab.steps.predictions import (
    PEERS,
    VARIANTS,
    Predicted,
    Systems,
    all_systems,
    read_groups,
    read_predictions,
)
from dlstm.lab.steps.stored import read_pairs
from dlstm.siamese.sweep import read_choice
from dlstm.support.arrays import load_tensors
from dlstm.support.errors import DlstmError
from dlstm.text.chunked import headline_sets
from dlstm.text.pairs import Splits

WORKSPACE = "workspace"
SPLITS = ("dev", "test")
# Where the releases before the one form of predictions kept theirs.
EARLIER_SWEEP = Path("data/predictions/relatedness.parquet")
EARLIER_FILES = {
    "dev": Path("data/dev_predictions.parquet"),
    "test": Path("data/predictions/tuned/relatedness.parquet"),
}
EARLIER_EXPORT = Path("data/exported.safetensors")


@dataclass(frozen=True)
class StoredRun:
    """A run of an earlier release may have nothing for `dev`, and has neither variants nor peers."""

    name: str
    params: dict[str, Any]
    sets: Splits
    systems: Systems
    alignment: dict[str, dict[str, SystemOutputs]]  # by split, then by data set
    is_earlier: bool = False

    @classmethod
    def read(cls, name: str) -> "StoredRun":
        """Refused if a stage behind any of its predictions is stale."""
        with closing(_open(name)) as files, tempfile.TemporaryDirectory() as scratch:
            copy = _Copy(name, files, Path(scratch))
            is_earlier = copy.has(EARLIER_SWEEP)
            places = _places(copy)
            if stale := copy.record.stale(
                [*places, *(out for out in copy.record.outputs if _is_of_alignment(copy, out))]
            ):
                raise DlstmError(_describe_stale(name, stale))
            sets = {
                split: read_pairs(copy.folder / paths.pairs(split))
                for split in SPLITS
                if copy.fetch(paths.pairs(split))
            }
            copy.fetch(*places)
            systems = _earlier_systems(copy, sets) if is_earlier else _systems(copy.folder, sets)
            alignment = {split: outputs for split in SPLITS if (outputs := _alignment(copy, split))}
        if not systems and not alignment:
            raise DlstmError(f"{name} has recorded no predictions. Run the workflow there first.")
        return cls(name, copy.params, sets, systems, alignment, is_earlier)


def _describe_stale(name: str, stale: dict[str, str]) -> str:
    lines = [f"  {stage}: {changed} changed" for stage, changed in stale.items()]
    advice = "Run the workflow" if name == WORKSPACE else "Name a run that was finished, or finish that one"
    return "\n".join(
        [
            f"The predictions of {name} are stale, so they get no verdict. These stages have not run since:",
            *lines[:8],
            *([f"  and {', '.join(list(stale)[8:])}"] if lines[8:] else []),
            f"{advice}, and compare again.",
        ]
    )


class _Copy:
    """Fetches outputs into a scratch folder, under their own paths."""

    def __init__(self, name: str, files: DVCFileSystem, folder: Path) -> None:
        self._name, self._files, self.folder = name, files, folder
        self.params: dict[str, Any] = self._yaml(str(paths.PARAMS))
        self.record = Record(files, self._yaml("dvc.lock")["stages"], self.params, name == WORKSPACE)

    def has(self, place: Path) -> bool:
        return any(place.is_relative_to(out) for out in self.record.outputs)

    def fetch(self, *places: Path) -> bool:
        """False if no stage of this run has written one of them."""
        if not all(map(self.has, places)):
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


def _places(copy: _Copy) -> list[Path]:
    """The files with predictions of relatedness. Those of variants and of peers count only if the run has any."""
    idle = [group for group in (VARIANTS, PEERS) if not copy.params.get(group)]
    folders = [paths.PREDICTIONS / split for split in SPLITS]
    found = [out for out in copy.record.outputs if out.parent in folders and out.stem not in idle]
    earlier = [EARLIER_SWEEP, paths.CHOICE, *EARLIER_FILES.values(), EARLIER_EXPORT] * copy.has(EARLIER_SWEEP)
    return found + [place for place in (paths.EXPORTED_PREDICTIONS, *earlier) if copy.has(place)]


def _is_of_alignment(copy: _Copy, out: Path) -> bool:
    folders = (folder for own in PREDICTIONS.values() for folder in own)
    return bool(copy.params.get("ists", {}).get("datasets")) and any(map(out.is_relative_to, folders))


def _systems(folder: Path, sets: Splits) -> Systems:
    exported = folder / paths.EXPORTED_PREDICTIONS
    return all_systems(read_groups(sets, folder)) | (
        read_predictions(exported, sets) if exported.exists() else {}
    )


def _earlier_systems(copy: _Copy, sets: Splits) -> Systems:
    root, systems = copy.folder, Systems()

    def read(file: Path) -> dict[str, Predicted]:
        models = pd.read_parquet(root / file).groupby("model", sort=False) if copy.has(file) else ()
        return {
            str(model): Predicted(
                rows["seed"].unique().tolist(),
                rows["prediction"].to_numpy().reshape(rows["seed"].nunique(), -1),
            )
            for model, rows in models
        }

    sweep = read(EARLIER_SWEEP)
    for model, point in read_choice(root / paths.CHOICE).items():
        systems[model] = {"test": sweep[point.name]}
    for split, file in EARLIER_FILES.items():
        for model, predicted in read(file).items():
            systems.setdefault(model, {})[split] = predicted
    if copy.has(EARLIER_EXPORT):
        systems["exported"] = {
            split: Predicted([0], own) for split, own in load_tensors(root / EARLIER_EXPORT)[0].items()
        }
    return systems


def _alignment(copy: _Copy, split: str) -> dict[str, SystemOutputs]:
    found = {}
    for dataset in headline_sets(copy.params.get("ists", {}).get("datasets", ())):
        folders = [copy.fetch(folder / dataset) for folder in PREDICTIONS[split]]
        if any(folders) and copy.fetch(paths.ists_pairs(split, dataset)):
            found[dataset] = SystemOutputs.read(dataset, split, copy.folder)
    return found

"""`./run verify`: run stages again in a scratch copy with an empty cache, and compare with dvc.lock."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from dlstm.lab import paths
from dlstm.lab.params import Params, load_params
from dlstm.support.errors import CorpusUnavailableError, DlstmError
from dlstm.support.files import write_text
from dlstm.support.messages import as_a_program

COPIED: list[str | Path] = [".dvc/config", ".dvcignore", "Snakefile", "dvc.yaml", paths.PINS, paths.PARAMS]
COPIED_FOLDERS: list[str | Path] = [paths.SOURCE, paths.WORKFLOW, paths.EXTENSION_RESULTS, "profiles"]
LINKED_FOLDERS = ["vectors"]

Stages = Mapping[str, Mapping[str, Any]]  # as in dvc.lock


def a_few_stages(params: Params) -> list[str]:
    """One of each kind of network."""
    alpha, dataset = sorted(params.alphas)[len(params.alphas) // 2], params.ists.datasets[0]
    return [
        f"train@{min(params.alphas)}-{params.starts[-1]}",
        f"train@{alpha}-{params.starts[0]}",
        "tuned_train",
        *(f"ists_train@{dataset}-{run}" for run in ("run1", "run2", "run3")),
    ]


def compare(recorded: Stages, repeated: Stages, inexact: set[str]) -> tuple[list[str], bool]:
    """A line for each stage that was repeated, and whether all that should match did."""
    lines, holds = [], True
    for name, stage in repeated.items():
        if name not in recorded:
            lines.append(f"NOT RECORDED  {name}")
            holds = False
        elif not (changed := _differing(recorded[name], stage, "outs")):
            lines.append(f"same bytes    {name}")
        elif name.partition("@")[0] in inexact:
            lines.append(f"not promised  {name}: {', '.join(changed)} differs, as it may on another machine")
        else:
            causes = _differing(recorded[name], stage, "deps")
            causes += ["params"] if recorded[name].get("params") != stage.get("params") else []
            cause = f"and so did {', '.join(causes)}" if causes else "from the same inputs"
            lines.append(f"DIFFERENT     {name}: {', '.join(changed)} came out differently, {cause}")
            holds = False
    return lines, holds


def _differing(one: Mapping[str, Any], other: Mapping[str, Any], kind: str) -> list[str]:
    first, second = ({entry["path"]: entry["md5"] for entry in stage.get(kind, [])} for stage in (one, other))
    return [path for path in first | second if first.get(path) != second.get(path)]


def _repeat(targets: list[str]) -> Stages:
    with tempfile.TemporaryDirectory(prefix="dlstm-verify-") as name:
        scratch = Path(name)
        for file in COPIED:
            (scratch / file).parent.mkdir(exist_ok=True)
            shutil.copyfile(file, scratch / file)
        for folder in filter(os.path.isdir, COPIED_FOLDERS):
            shutil.copytree(folder, scratch / folder, symlinks=True)
        for link in filter(os.path.isdir, LINKED_FOLDERS):
            (scratch / link).symlink_to(Path(link).resolve())
        write_text(scratch / paths.PYTHON, sys.executable + "\n")
        write_text(scratch / ".dvc/config.local", "[core]\n    no_scm = true\n")
        command = [sys.executable, "-m", "snakemake", *targets, "--cores", "all"]
        on_the_cpu = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
        status = subprocess.call(command, cwd=scratch, env=on_the_cpu, stdout=sys.stderr)
        if status == CorpusUnavailableError.exit_status:
            raise DlstmError("The corpora could not be had, so nothing was verified. See docs/data.md.")
        if status:
            raise DlstmError("A stage failed, as shown above, so nothing was verified.")
        return _stages(scratch / "dvc.lock")


def _stages(file: Path) -> Stages:
    if not file.is_file():
        raise DlstmError(f"There is no {file} to compare with. Run the workflow first.")
    stages: Stages = YAML(typ="safe").load(file)["stages"]
    return stages


def verify(everything: bool) -> bool:
    recorded, definitions = _stages(Path("dvc.lock")), _stages(Path("dvc.yaml"))
    inexact = {
        name for name, own in definitions.items() if not own.get("do", own).get("meta", {}).get("exact", True)
    }
    repeated = _repeat(["all"] if everything else a_few_stages(load_params()))
    # The keys say nothing of the arithmetic. A key that differs is named with the stage that it changed.
    lines, holds = compare(recorded, {name: own for name, own in repeated.items() if name != "keys"}, inexact)
    same = sum(line.startswith("same") for line in lines)
    outcome = "Verified" if holds else "NOT verified"
    print(
        *lines, f"\n{outcome}: {same} of {len(lines)} stages gave the bytes that dvc.lock records.", sep="\n"
    )
    return holds


if __name__ == "__main__":
    parser = argparse.ArgumentParser("./run verify", description=__doc__)
    parser.add_argument("--all", action="store_true", help="every stage of a plain run, and not just a few")
    with as_a_program():
        sys.exit(0 if verify(parser.parse_args().all) else 1)

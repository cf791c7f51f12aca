"""A workflow folder of its own, as `dlstm init` makes it.

The folder gets a copy of the workflow files and of the package's source. It thus keeps giving the
same results whichever dlstm is installed later, until it is refreshed on purpose.
"""

import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping, MutableMapping
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python
from ruamel.yaml import YAML

from dlstm.support import paths
from dlstm.support.errors import DlstmError
from dlstm.support.files import atomic, read_json, remove, write_json, write_text
from dlstm.support.params import Params

FORMAT_VERSION = 1
MANIFEST = "dlstm-workflow.json"
PACKAGE = Path(__file__).parent
# A wheel carries the workflow files inside the package; a checkout has them at its root.
TEMPLATE = PACKAGE / "_template" if (PACKAGE / "_template").is_dir() else PACKAGE.parents[1]
CODE = [
    "Snakefile",
    "constraints.txt",
    "workflow/launch",
    "workflow/rules",
    "workflow/scripts",
    "workflow/profiles/default",
]
# Users edit these, so a refresh leaves them alone.
STARTING_FILES = [
    ".dvc/config",
    ".dvc/.gitignore",
    ".dvcignore",
    ".gitattributes",
    ".gitignore",
    "vectors/README.md",
    "workflow/profiles/slurm",
]
SHIPPED_ALIGNER, SHIPPED_DICTIONARY = "shipped/sick/aligner", "shipped/general/dictionary.safetensors"
LINKS = {"slurm": "workflow/profiles/slurm", "profiles": "workflow/profiles"}

SAMPLE_PARAMS = {
    "corpus": "sample",
    "alphas": [0.0, 0.5],
    "seeds": [1, 2],
    "pretrain.epochs": 5,
    "train.epochs": 30,
    "train.batch_size": 8,
    "compare.resamples": 500,
    "compare.drop_worst": 2,
    "tuned.training.epochs": 30,
    "tuned.calibration_bins": 3,
    "ists.datasets": ["2015-images", "2016-images"],
    "curves.folds": 3,
    "curves.epochs": 5,
    "best.folds": 2,
    **{
        f"{trees}.min_leaf": 3
        for trees in ("head.trees", "best.chunk_trees", "best.link_trees", "best.label_trees")
    },
}


def create(
    folder: Path, overrides: Mapping[str, object], add_inputs: Callable[[Path], None] | None = None
) -> None:
    """`overrides` maps dotted keys of params.yaml to values."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise DlstmError(
            f"{folder} exists and is not empty. Name a new folder, or add --refresh to bring a "
            "workflow folder's code up to date."
        )
    params = _read_yaml(TEMPLATE / "params.yaml")
    for key, value in overrides.items():
        _set(params, key, value)
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)  # in place, since it may be the shell's working folder
    try:
        for name in STARTING_FILES:
            _copy(TEMPLATE / name, folder / name)
        for name, target in LINKS.items():
            (folder / name).symlink_to(target)
        if add_inputs:
            add_inputs(folder)
        _write_code(folder, params)
        if shutil.which("git"):  # `dvc metrics diff` compares with a commit
            subprocess.run(["git", "init", "--quiet", str(folder.resolve())], check=True, capture_output=True)
        else:
            write_text(folder / ".dvc/config.local", "[core]\n    no_scm = true\n")
    except BaseException:
        for path in [folder] if is_new else list(folder.iterdir()):
            remove(path)
        raise


def refresh(folder: Path) -> None:
    """Replace the code and dvc.yaml. Params, inputs, results and the cache stay; new params are added."""
    if not (folder / MANIFEST).is_file():
        raise DlstmError(f"{folder} was not made by `dlstm init`: it has no {MANIFEST}. Leave out --refresh.")
    if (version := read_json(folder / MANIFEST)["format_version"]) > FORMAT_VERSION:
        raise DlstmError(f"{folder} has format {version}, newer than this dlstm. Upgrade dlstm.")
    params = _read_yaml(folder / "params.yaml")
    _add_missing(params, _read_yaml(TEMPLATE / "params.yaml"), Params)
    _write_code(folder, params)


def _add_missing(params: MutableMapping[str, Any], template: Mapping[str, Any], section: Any) -> None:
    """At any depth. A key that was left out gets the default that stood in for it, so no result changes."""
    for key, value in template.items():
        field = section.model_fields[key]
        if isinstance(value, Mapping) and isinstance(params.get(key), MutableMapping):
            _add_missing(params[key], value, field.annotation)
        elif key not in params:
            params[key] = value if field.is_required() else to_jsonable_python(field.default)


def _write_code(folder: Path, params: Mapping[str, Any]) -> None:
    for name in CODE:
        _copy(TEMPLATE / name, folder / name)
    _copy(PACKAGE, folder / "src/dlstm")
    _write_yaml(folder / "params.yaml", params)
    is_own = params["corpus"] == "own"
    for name in [SHIPPED_DICTIONARY, *([SHIPPED_ALIGNER] if is_own else [])]:
        _copy(PACKAGE / name, folder / "src/dlstm" / name)
    _write_yaml(folder / "dvc.yaml", _dag(is_own, "pretrained" in params["starts"]))
    write_text(folder / paths.PYTHON, sys.executable + "\n")
    write_json(folder / MANIFEST, {"format_version": FORMAT_VERSION})


def _dag(is_own: bool, pretrains: bool) -> Any:
    """The project's dvc.yaml, less the extensions' results; for own pairs, also less iUBC."""
    dag = _read_yaml(TEMPLATE / "dvc.yaml")
    stages = dag["stages"]
    stages["report"]["deps"].remove("workflow/extension-results")
    if is_own:
        for name in [name for name in stages if name.startswith("ists_")]:
            del stages[name]
        for name in ("summarize", "provenance", "export", "report"):
            stages[name]["deps"] = [dep for dep in stages[name]["deps"] if not re.search("/(ists|iubc)", dep)]
        stages["export"]["deps"].append(f"src/dlstm/{SHIPPED_ALIGNER}")
    if not pretrains:
        _without_pretrain_stages(stages)
    return dag


def _without_pretrain_stages(stages: Any) -> None:
    """DVC would run them though nothing reads them. `train` takes over, should `starts` ask for it later."""
    pretrain, train = stages.pop("pretrain")["do"], stages["train"]
    script = "dlstm/pretrain_and_train"
    train["cmd"] = train["cmd"].replace("dlstm/train", script)
    train["deps"] = [
        f"{paths.KEYS}/{script}.txt",
        *(str(paths.encoded(split)) for split in ("pretrain", "train", "dev")),
        str(paths.start("scratch", "${item.alpha}")),
    ]
    train["params"] = list(dict.fromkeys([*pretrain["params"], *train["params"]]))


def _copy(source: Path, destination: Path) -> None:
    with atomic(destination) as partial:
        if source.is_dir():
            # __pycache__ comes along for the compiled kernels in it.
            shutil.copytree(
                source, partial, ignore=shutil.ignore_patterns("*.pyc", "_template", "shipped", "extensions")
            )
        else:
            shutil.copyfile(source, partial)


def _set(params: MutableMapping[str, Any], key: str, value: object) -> None:
    *sections, name = key.split(".")
    for section in sections:
        params = params[section]
    if isinstance(value, list) and isinstance(params.get(name), list):
        params[name].clear()  # the list that was read knows its one-line layout
        params[name].extend(value)
    else:
        params[name] = value


def _yaml() -> YAML:
    yaml = YAML()  # keeps comments
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.width = 200
    yaml.representer.add_representer(
        type(None), lambda representer, _: representer.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    return yaml


def _read_yaml(path: Path) -> Any:
    return _yaml().load(path.read_bytes())


def _write_yaml(path: Path, content: object) -> None:
    with atomic(path) as partial:
        _yaml().dump(content, partial)

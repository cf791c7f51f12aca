"""What `dlstm init` puts into a workflow folder: the code, the DAG and the params that its stages read."""

import copy
import io
import re
from collections.abc import Collection, Iterator, Mapping, MutableMapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.support.errors import DlstmError

PACKAGE = Path(__file__).parents[2]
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
OWN_DAGS = {"own": "workflow/own.yaml", "own_alignments": "workflow/own-alignments.yaml"}
PRETRAINED_MODELS = ("transformer", "wordwise")  # the candidates that need a download


def dag_for(corpus: str, models: Collection[str] = ()) -> Any:
    """One plain dvc.yaml. `models` are the candidates for a user's own pairs."""
    dag = read_yaml(TEMPLATE / "dvc.yaml")
    stages = dag["stages"]
    for name in stages:
        stages[name] = copy.deepcopy(stages[name])  # so that an edit to one `meta` changes no other
    if corpus in OWN_DAGS:
        own = read_yaml(TEMPLATE / OWN_DAGS[corpus])
        for name in stages.keys() - set(own["shared"]):
            del stages[name]
        _overlay(stages, own["stages"])
    unwanted = tuple(f"{model}_" for model in PRETRAINED_MODELS if model not in models)
    for name in [name for name in stages if name.startswith(unwanted)]:
        del stages[name]
    return dag


def _overlay(base: MutableMapping[str, Any], changes: Mapping[str, Any]) -> None:
    for key, value in changes.items():
        if isinstance(value, Mapping) and key in base:
            _overlay(base[key], value)
        else:
            base[key] = value


def body(stage: Any) -> Any:
    """That of a `foreach` stage lies one level down."""
    return stage.get("do", stage)


def params_for(corpus: str, dag: Any) -> Any:
    """The project's params.yaml. For a user's own data, it has only what the DAG names or `Params` requires."""
    params = read_yaml(TEMPLATE / paths.PARAMS)
    if corpus not in OWN_DAGS:
        return params
    listed = (key for stage in dag["stages"].values() for key in body(stage).get("params", ()))
    named = {*(key for key in listed if isinstance(key, str)), *re.findall(r"\$\{([\w.]+)", str(dag))}
    named |= {name for name, field in Params.model_fields.items() if field.is_required()}
    _keep_only(params, named)
    return params


def _keep_only(section: MutableMapping[str, Any], named: Collection[str]) -> None:
    for key in section.keys() - named:
        if inner := [name.partition(".")[2] for name in named if name.startswith(f"{key}.")]:
            _keep_only(section[key], inner)
        else:
            del section[key]


def code_for(dag: Any) -> dict[str, bytes]:
    """By its path in the folder. Of the opt-in scripts, it has those that the DAG runs."""
    commands = " ".join(body(stage)["cmd"] for stage in dag["stages"].values()).split()
    files = {paths.SOURCE / "dlstm" / file: PACKAGE / file for file in files_under(PACKAGE, ["."])}
    for file in files_under(TEMPLATE, CODE):
        if file.parent.name not in paths.OPT_IN_SCRIPTS or f"{file.parent.name}/{file.stem}" in commands:
            files[file] = TEMPLATE / file
    return {name.as_posix(): file.read_bytes() for name, file in files.items()}


def files_under(root: Path, places: Collection[str]) -> Iterator[Path]:
    """Relative to `root`."""
    for place in places:
        for file in (root / place, *sorted((root / place).rglob("*"))):
            if file.is_file() and not {"__pycache__", "_template"} & {*file.relative_to(root).parts}:
                yield file.relative_to(root)


def compiled_kernels() -> dict[str, bytes]:
    """They spare a new folder the time that Numba takes to compile them."""
    return {
        f"{paths.SOURCE}/dlstm/{file.relative_to(PACKAGE)}": file.read_bytes()
        for file in PACKAGE.rglob("*.nb[ci]")
    }


def _yaml() -> YAML:
    yaml = YAML()  # keeps comments
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.width = 200
    yaml.preserve_quotes = True
    yaml.representer.add_representer(
        type(None), lambda representer, _: representer.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    return yaml


def read_yaml(path: Path) -> Any:
    try:
        content = _yaml().load(path.read_bytes()) if path.is_file() else None
    except YAMLError as error:
        raise DlstmError(f"{path} is not valid YAML: {error}") from error
    if not isinstance(content, Mapping):
        raise DlstmError(f"{path} is missing or has no keys. Take it back from Git or a backup.")
    return content


def as_yaml(content: object) -> bytes:
    _yaml().dump(content, stream := io.BytesIO())
    return stream.getvalue()

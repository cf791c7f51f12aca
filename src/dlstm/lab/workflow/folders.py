"""A workflow folder of its own, as `dlstm init` makes it.

The folder gets a copy of the workflow files and of the package's source. It thus keeps giving the
same results whichever dlstm is installed later, until it is refreshed on purpose.
"""

import shutil
import subprocess
import sys
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python
from ruamel.yaml import YAML

from dlstm.lab.workflow import paths
from dlstm.support.errors import DlstmError
from dlstm.support.files import atomic, remove, write_bytes, write_text
from dlstm.support.params import Params
from dlstm.support.records import read_json, write_json

FORMAT_VERSION = 1
MANIFEST = "dlstm-workflow.json"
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
TRANSFORMER_SCRIPTS = [
    f"workflow/scripts/extensions/transformer_{name}.py" for name in ("download", "train", "head")
]
OPT_IN = (
    "ablations",
    "general",
    "pretrained",
    "accurate",
    "wordwise",
    "wordwise_labels",
    "multilingual",
    "explainer",
    "cross_encoder",
)
NOT_FOR_OWN = ("ists", "align", "joint", "curves", "best", *OPT_IN)
PRETRAINED_MODELS = ("transformer", "wordwise")  # the candidates that need a download
LINKS = {"slurm": "workflow/profiles/slurm", "profiles": "workflow/profiles"}

OWN_PARAMS = {
    "corpus": "own",
    "alphas": [0.0, 0.5],
    "starts": ["scratch"],
    "seeds": [1],
    "download.sts_years": [],
}
USUAL_PAIRS, FEWEST_EPOCHS = 10_000, 10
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

OWN_DAGS = {"own": "workflow/own.yaml", "own_alignments": "workflow/own-alignments.yaml"}
NOT_FOR_ALIGNMENTS = ("select", "refit", "transformer", *OPT_IN)


def own_params(training_pairs: int, has_transformer: bool) -> dict[str, object]:
    """Many pairs need fewer epochs than SICK's."""
    template, share = _read_yaml(TEMPLATE / "params.yaml"), min(USUAL_PAIRS / training_pairs, 1)
    epochs = {"train.epochs": template["train"], "tuned.training.epochs": template["tuned"]["training"]}
    return {
        **OWN_PARAMS,
        **{key: max(round(section["epochs"] * share), FEWEST_EPOCHS) for key, section in epochs.items()},
        **(
            {"select.models": [*template["select"]["models"], *PRETRAINED_MODELS], "transformer.seeds": [1]}
            if has_transformer
            else {}
        ),
    }


def create(folder: Path, overrides: Mapping[str, object], inputs: Mapping[str, Path] | None = None) -> None:
    """`overrides` maps dotted keys of params.yaml to values, and `inputs` names in the folder to files."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise DlstmError(
            f"{folder} exists and is not empty. Name a new folder, or add --refresh to bring a "
            "workflow folder's code up to date."
        )
    params = _template_params(
        {"corpus": overrides.get("corpus"), "select": {"models": overrides.get("select.models", ())}}
    )
    for key, value in overrides.items():
        _set(params, key, value)
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)  # in place, since it may be the shell's working folder
    try:
        for name in STARTING_FILES:
            _copy(TEMPLATE / name, folder / name)
        for name, target in LINKS.items():
            (folder / name).symlink_to(target)
        for name, file in (inputs or {}).items():
            _copy(file, folder / name)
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
    _add_missing(params, _template_params(params), Params)
    _write_code(folder, params)


def _add_missing(params: MutableMapping[str, Any], template: Mapping[str, Any], section: Any) -> None:
    """At any depth. A key that was left out gets the default that stood in for it, so no result changes."""
    for key, value in template.items():
        field = section.model_fields[key]
        is_section = hasattr(field.annotation, "model_fields")  # and not a mapping of the user's own names
        if is_section and isinstance(params.get(key), MutableMapping):
            _add_missing(params[key], value, field.annotation)
        elif key not in params:
            params[key] = value if field.is_required() else to_jsonable_python(field.default)


def _write_code(folder: Path, params: Mapping[str, Any]) -> None:
    for name in CODE:
        _copy(TEMPLATE / name, folder / name)
    encoders = {file: file.read_bytes() for file in (folder / paths.ENCODERS).glob("*.py")}
    _copy(PACKAGE, folder / "src/dlstm")
    for file in (file for file in encoders if not file.exists()):  # the user's own
        write_bytes(file, encoders[file])
    _write_yaml(folder / "params.yaml", params)
    is_own = params["corpus"] == "own"
    for name in TRANSFORMER_SCRIPTS if _has_transformer(params) else []:
        _copy(TEMPLATE / name, folder / name)
    if is_own and not (folder / "README.md").exists():
        _copy(TEMPLATE / "workflow/own-README.md", folder / "README.md")
    if (
        params["corpus"] not in OWN_DAGS
    ):  # the report reads the opt-in results here, and such a folder has none
        write_text(folder / "workflow/extension-results/.gitkeep", "")
    _write_yaml(folder / "dvc.yaml", _dag(params))
    write_text(folder / paths.PYTHON, sys.executable + "\n")
    write_json(folder / MANIFEST, {"format_version": FORMAT_VERSION})


def _has_transformer(params: Mapping[str, Any]) -> bool:
    return bool(params["corpus"] == "own" and "transformer" in params["select"]["models"])


def _template_params(params: Mapping[str, Any]) -> Any:
    """The project's params.yaml, less the sections that no stage of such a folder reads."""
    template = _read_yaml(TEMPLATE / "params.yaml")
    if params.get("corpus") == "own":
        has_transformer = "transformer" in params.get("select", {}).get("models", ())
        del template["transformer"]["alphas"]
        for section in NOT_FOR_OWN if has_transformer else (*NOT_FOR_OWN, "transformer"):
            del template[section]
    for section in NOT_FOR_ALIGNMENTS if params.get("corpus") == "own_alignments" else ():
        del template[section]
    return template


def _dag(params: Mapping[str, Any]) -> Any:
    """The DAG for the papers or for own pairs, less the stages that the params do not ask for."""
    dag = _read_yaml(TEMPLATE / OWN_DAGS.get(params["corpus"], "dvc.yaml"))
    stages = dag["stages"]
    if params["corpus"] == "own_alignments":
        papers = _read_yaml(TEMPLATE / "dvc.yaml")["stages"]
        stages.update({name: stage for name, stage in papers.items() if name.startswith(("keys", "ists_"))})
        return dag
    unwanted = tuple(f"{model}_" for model in PRETRAINED_MODELS if model not in params["select"]["models"])
    for name in [name for name in stages if name.startswith(unwanted)]:
        del stages[name]
    if "pretrained" not in params["starts"]:
        _without_pretrain_stages(stages)
    return dag


def _without_pretrain_stages(stages: Any) -> None:
    """DVC would run them though nothing reads them. `train` takes over, should `starts` ask for it later."""
    pretrain, train = stages.pop("pretrain")["do"], stages["train"]
    script = "siamese/pretrain_and_train"
    train["cmd"] = train["cmd"].replace("siamese/train", script)
    train["deps"] = [
        f"{paths.KEYS}/{script}.txt",
        f"{paths.ENCODER_KEYS}/${{encoder}}.txt",
        *(str(paths.encoded(split)) for split in ("pretrain", "train", "dev")),
        str(paths.start("scratch", "${item.alpha}")),
    ]
    train["params"] = list(dict.fromkeys([*pretrain["params"], *train["params"]]))


def _copy(source: Path, destination: Path) -> None:
    with atomic(destination) as partial:
        if source.is_dir():
            # __pycache__ comes along for the compiled kernels in it.
            shutil.copytree(
                source, partial, ignore=shutil.ignore_patterns("*.pyc", "_template", "extensions")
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


def own_alignment_params(training_pairs: int) -> dict[str, object]:
    small = {key: value for key, value in SAMPLE_PARAMS.items() if key.startswith(("best.", "curves.folds"))}
    return {
        "corpus": "own_alignments",
        "ists.datasets": ["own"],
        "curves.dataset": "own",
        **(small if training_pairs < 100 else {}),
    }

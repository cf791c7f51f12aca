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

from dlstm.lab import paths
from dlstm.lab.folders import template
from dlstm.lab.folders.manifest import MANIFEST, Manifest
from dlstm.lab.folders.template import OWN_DAGS, PRETRAINED_MODELS, TEMPLATE, as_yaml, read_yaml
from dlstm.support.errors import DlstmError
from dlstm.support.files import remove, write_bytes, write_text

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
LINKS = {"slurm": "workflow/profiles/slurm", "profiles": "workflow/profiles"}

OWN_PARAMS = {
    "corpus": "own",
    "alphas": [0.0, 0.5],
    "starts": ["scratch"],
    "seeds": [1],
    "download.sts_years": [],
}
SICK_PAIRS, USUAL_PAIRS, FEWEST_EPOCHS = 4500, 10_000, 10
SAMPLE_PARAMS = {
    "corpus": "sample",
    "alphas": [0.0, 0.5],
    "seeds": [1, 2],
    "pretrain.epochs": 5,
    "pretrain.learning_rate": 0.7,
    "train.learning_rate": 0.7,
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


def own_params(training_pairs: int, has_transformer: bool) -> dict[str, object]:
    """Many pairs need fewer epochs than SICK's. Few need a higher rate, to get as far in their fewer steps."""
    usual, share = read_yaml(TEMPLATE / "params.yaml"), min(USUAL_PAIRS / training_pairs, 1)
    epochs = {"train.epochs": usual["train"], "tuned.training.epochs": usual["tuned"]["training"]}
    return {
        **OWN_PARAMS,
        "train.learning_rate": round(
            min(usual["train"]["learning_rate"] * max(SICK_PAIRS / training_pairs, 1), 1), 4
        ),
        **{key: max(round(section["epochs"] * share), FEWEST_EPOCHS) for key, section in epochs.items()},
        **(
            {"select.models": [*usual["select"]["models"], *PRETRAINED_MODELS], "transformer.seeds": [1]}
            if has_transformer
            else {}
        ),
    }


def own_alignment_params(training_pairs: int) -> dict[str, object]:
    small = {key: value for key, value in SAMPLE_PARAMS.items() if key.startswith(("best.", "curves.folds"))}
    return {
        "corpus": "own_alignments",
        "ists.datasets": ["own"],
        "curves.dataset": "own",
        **(small if training_pairs < 100 else {}),
    }


def create(folder: Path, overrides: Mapping[str, Any], inputs: Mapping[str, Path] | None = None) -> None:
    """`overrides` maps dotted keys of params.yaml to values, and `inputs` names in the folder to files."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise DlstmError(
            f"{folder} exists and is not empty. Name a new folder, or add --refresh to bring a "
            "workflow folder's code up to date."
        )
    corpus = overrides.get("corpus", "sick")
    dag = template.dag_for(corpus, overrides.get("select.models", ()))
    params, code = template.params_for(corpus, dag), template.code_for(dag)
    for key, value in overrides.items():
        _set(params, key, value)
    files = {
        **{
            str(file): (TEMPLATE / file).read_bytes()
            for file in template.files_under(TEMPLATE, STARTING_FILES)
        },
        **{name: file.read_bytes() for name, file in (inputs or {}).items()},
        **code,
        "params.yaml": as_yaml(params),
        "dvc.yaml": as_yaml(dag),
        MANIFEST: Manifest.of(code, dag).as_json(),
    }
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)  # in place, since it may be the shell's working folder
    try:
        for name, content in files.items():
            write_bytes(folder / name, content)
        for name, target in LINKS.items():
            (folder / name).symlink_to(target)
        write_local_files(folder, corpus)
        if shutil.which("git"):  # `dvc metrics diff` compares with a commit
            subprocess.run(["git", "init", "--quiet", str(folder.resolve())], check=True, capture_output=True)
        else:
            write_text(folder / ".dvc/config.local", "[core]\n    no_scm = true\n")
    except BaseException:
        for path in [folder] if is_new else list(folder.iterdir()):
            remove(path)
        raise


def write_local_files(folder: Path, corpus: str) -> None:
    """Those that a refresh need not compare: they suit this machine, or are written only if they are missing."""
    write_text(folder / paths.PYTHON, sys.executable + "\n")
    for name, content in template.compiled_kernels().items():
        write_bytes(folder / name, content)
    if corpus == "own" and not (folder / "README.md").exists():
        write_bytes(folder / "README.md", (TEMPLATE / "workflow/own-README.md").read_bytes())
    if corpus not in OWN_DAGS:  # the report reads the opt-in results here, and such a folder has none
        write_text(folder / "workflow/extension-results/.gitkeep", "")


def _set(params: MutableMapping[str, Any], key: str, value: object) -> None:
    *sections, name = key.split(".")
    for section in sections:
        params = params[section]
    if isinstance(value, list) and isinstance(params.get(name), list):
        params[name].clear()  # the list that was read knows its one-line layout
        params[name].extend(value)
    else:
        params[name] = value

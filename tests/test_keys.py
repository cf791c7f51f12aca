"""What makes a stage stale, and what does not."""

import contextlib
import os
import shutil
from types import SimpleNamespace

import pytest
from ruamel.yaml import YAML
from toy import ENVIRONMENT, ROOT, Project

from dlstm.lab.workflow import folders
from dlstm.lab.workflow.keys import installed_version, write_keys
from dlstm.lab.workflow.paths import KEYS
from dlstm.support.params import load_params

PARAMS = "src/dlstm/support/params.py"
PROBE = """
from pathlib import Path

import tiny

from dlstm.support import exact
from dlstm.support.params import Params


def main(params: Params) -> None:
    if Path("edit-in-mid-run").exists():
        with Path(exact.__file__).open("a") as source:
            source.write("EDITED = True")
    Path("probed").write_text(str(params.initialize) + str(exact.exp(1.0)))
"""
KERNELS = "siamese/pretrain siamese/train siamese/tuned_train alignment/train alignment/curves alignment/best"
NETWORKS = f"{KERNELS} own/tuned_train own/refit_train " + " ".join(
    f"extensions/{name}"
    for name in (
        "general_train",
        "accurate_signals",
        "accurate_train",
        "transformer_train",
        "cross_encoder_train",
        "ablate_encoder",
    )
)


def keys():
    write_keys(load_params())
    return {str(file.relative_to(KEYS).with_suffix("")): file.read_text() for file in KEYS.rglob("*.txt")}


@pytest.fixture(scope="module")
def before(tmp_path_factory):
    folders.create(folder := tmp_path_factory.mktemp("untouched"), {})
    shutil.copytree(ROOT / "workflow/scripts/extensions", folder / "workflow/scripts/extensions")
    with contextlib.chdir(folder):
        return SimpleNamespace(folder=folder, keys=keys())


@pytest.fixture
def changed_by(before, tmp_path, monkeypatch):
    """Gives the keys that differ once each (pattern, replacement, file) is applied to a copy of the project."""
    project = Project(shutil.copytree(before.folder, tmp_path / "project", symlinks=True))
    monkeypatch.chdir(project.folder)

    def edit(*edits):
        for pattern, replacement, file in edits:
            project.edit(
                pattern, replacement, file if (project.folder / file).exists() else f"src/dlstm/{file}"
            )
        return {name for name, key in keys().items() if key != before.keys.get(name)}

    return edit


def in_function(name, line):
    """An edit that gives the function a new first line."""
    return rf"^( *)def {name}\((?:.*\n)*?.*:\n(?: +\"\"\"(?:.|\n)*?\"\"\"\n)?", rf"\g<0>\1    {line}\n"


@pytest.mark.parametrize(
    "edit",
    [
        (r"\Z", "# a comment", "siamese/kernel.py"),
        (r'\A"""', '"""Other words. ', "siamese/kernel.py"),
        (r'^    """', '    """Other words. ', "siamese/kernel.py"),
        (r'DlstmError\(\n +f"', r"\g<0>Other words. ", "siamese/training.py"),
        (r'log.info\(\n +"', r"\g<0>Other words. ", "siamese/training.py"),
        (r"\) -> None:", ") -> Any:", "support/arrays.py"),
        (r"\Z", "def unused():\n    import torch", "corpora/pairs.py"),
        (r"\Z", "NEW = DATA / 'new'", "lab/workflow/paths.py"),
        ("^    corpus: Corpus", "    corpus: Corpus\n    new: int = 1", "support/params.py"),
        (*in_function("explain", "print()"), "support/param_errors.py"),
        (*in_function("atomic", "print()"), "support/files.py"),
        (*in_function("choose_device", "print()"), "support/device.py"),
        (*in_function("run_script", "print()"), "lab/workflow/stage.py"),
        (*in_function("as_a_program", "print()"), "support/messages.py"),
        (r"\Z", "print()", "cli/console.py"),
        (r"\Z", "# a comment", "workflow/launch"),
    ],
    ids=lambda edit: edit[-1],
)
def test_an_edit_that_can_change_no_result_changes_no_key(changed_by, edit):
    assert changed_by(edit) == set()


@pytest.mark.parametrize(
    ("edit", "stale", "fresh"),
    [
        (
            (*in_function("run_epoch", "print()"), "siamese/kernel.py"),
            "siamese/train",
            "siamese/parse alignment/train",
        ),
        (
            (r"\Z", "NEW = 1", "learning/compiled/lanes.py"),
            "siamese/train alignment/train alignment/best",
            "siamese/parse",
        ),
        ((r"\Z", "print()", "siamese/__init__.py"), "siamese/train", "alignment/download"),
        ((r"\Z", "@vars\ndef registered(): ...", "siamese/kernel.py"), "siamese/train", "alignment/train"),
        (
            (r"rho: Rate = [\d.]+", "rho: Rate = 0.5", "support/params.py"),
            "siamese/train",
            "siamese/parse alignment/train",
        ),
        ((*in_function("encoded", "print()"), "lab/workflow/paths.py"), "siamese/train", "alignment/train"),
        ((r"\Z", "export NEW=1", "workflow/launch"), "siamese/train report/report", ""),
        (
            (r"\Z", "NEW = 1", "lab/report/dlstm_figures.py"),
            "report/figures",
            f"{NETWORKS} siamese/compare models/export",
        ),
        # Code in a message, a value that a validator supplies, and what `provenance` calls.
        ((r'DlstmError\(\n +f"', r"\g<0>{losses.pop()}", "siamese/training.py"), "siamese/train", ""),
        ((r'log.info\(\n +"', r'log.info(f"{losses.pop()}', "siamese/training.py"), "siamese/train", ""),
        (
            (r'"align_vectors": \{\}', '"align_vectors": {"length": 2}', "support/params.py"),
            "alignment/embeddings",
            "",
        ),
        ((*in_function("recorded_versions", "print()"), "support/records.py"), "models/provenance", NETWORKS),
        # The rules for labels.
        (
            (*in_function("swaps_roles", "return False"), "general/contrast.py"),
            "extensions/general_head own/refit",
            NETWORKS,
        ),
        (
            (*in_function("_compare", "print()"), "siamese/entailment.py"),
            "siamese/tuned_head extensions/transformer_head",
            NETWORKS,
        ),
        ((r"\Z", "NEW = 1", "transformer/labels.py"), "extensions/transformer_head", NETWORKS),
        # Torch's trainers, which the kernels stand in for.
        (
            (r"\Z", "NEW = 1", "learning/gpu.py"),
            "encoders/gru extensions/transformer_train",
            f"{KERNELS} encoders/lstm",
        ),
        (
            (r"\Z", "NEW = 1", "siamese/encoders/gru.py"),
            "encoders/gru",
            f"{NETWORKS} encoders/bilstm models/export",
        ),
        (("^device: auto", "device: cuda", "params.yaml"), "encoders/lstm alignment/train", "siamese/parse"),
    ],
    ids=lambda value: value[-1] if isinstance(value, tuple) else "",
)
def test_an_edit_changes_the_keys_of_the_stages_that_it_can_change(changed_by, before, edit, stale, fresh):
    changed = changed_by(edit)
    assert set(stale.split()) <= changed
    assert set(fresh.split()) <= before.keys.keys() - changed


def test_a_new_encoder_changes_no_other_key(changed_by):
    shutil.copy("src/dlstm/siamese/encoders/gru.py", "src/dlstm/siamese/encoders/new.py")
    assert changed_by(("^encoder: lstm", "encoder: new", "params.yaml")) == {"encoders/new"}


@pytest.mark.parametrize(
    ("package", "stale", "fresh"),
    [
        *((unused, "", "*") for unused in ("stanza", "gensim", "pydantic", "ruamel.yaml")),
        ("torch", "encoders/gru models/export", f"{KERNELS} encoders/lstm siamese/parse"),
        ("spacy", "siamese/parse", NETWORKS),
        ("tabulate", "report/tables", NETWORKS),
        ("python", NETWORKS, ""),
    ],
)
def test_an_upgrade_changes_the_keys_of_the_stages_that_use_it(
    changed_by, before, monkeypatch, package, stale, fresh
):
    upgraded = {package: "99"}
    monkeypatch.setattr(
        "dlstm.lab.workflow.keys.installed_version",
        lambda name: upgraded.get(name) or installed_version(name),
    )
    changed = changed_by()
    assert set(stale.split()) <= changed
    assert not changed & (before.keys.keys() if fresh == "*" else set(fresh.split()))


def test_a_parser_counts_once_it_is_in_use(changed_by):
    assert not changed_by(("backend: spacy", "backend: stanza", "params.yaml")) & set(NETWORKS.split())
    assert "stanza==" in keys()["siamese/parse"]


@pytest.mark.parametrize(
    "line",
    [
        "import dlstm.text.english",
        "from dlstm.text import english\nenglish.stem",
        "from dlstm.text.english import stem as root\nroot",
        "from ..text import english\nvars(english)",
        "from ..text.english import *",
        "import snowballstemmer",
        "def encode():\n    from ..text.english import stem",
    ],
)
def test_every_form_of_import_is_followed(changed_by, before, line):
    assert "snowballstemmer==" not in before.keys["siamese/train"]
    changed_by((r"\Z", line, "siamese/kernel.py"))
    assert "snowballstemmer==" in keys()["siamese/train"]


def install(site, package, version):
    """As pip does, it replaces the folder that records the version."""
    for old in site.glob(f"{package}-*"):
        shutil.rmtree(old)
    (site / f"{package}-{version}.dist-info").mkdir(parents=True)
    (site / f"{package}-{version}.dist-info/METADATA").write_text(f"Name: {package}\nVersion: {version}\n")
    (site / f"{package}.py").touch()


@pytest.fixture
def probe(tmp_path):
    """The real keys under one small stage, with a library, a parser model, vectors and pairs from outside."""
    install(tmp_path / "site", "tiny", "1.0+cpu")
    install(tmp_path / "site", "tiny_parser", "1.0")
    (tmp_path / "store").mkdir()
    (tmp_path / "store/glove.txt").write_text("owl 1 2\n")
    (tmp_path / "pairs.csv").write_text("a,b,1\n")
    folder = tmp_path / "project"
    overrides = {
        "corpus": "own",
        "own.train": "../pairs.csv",
        "parse.spacy_model": "tiny_parser",
        "embeddings": {"source": "file", "name": "vectors/linked/glove.txt"},
    }
    folders.create(folder, overrides)
    (folder / "vectors/linked").symlink_to(tmp_path / "store")
    for group in [path for path in (folder / "workflow/scripts").iterdir() if path.is_dir()]:
        shutil.rmtree(group)
    (folder / "workflow/scripts/probe.py").write_text(PROBE)
    deps = [
        "workflow/keys/probe.txt",
        *(f"data/sources/{key}" for key in ("parse", "embeddings", "own.train")),
    ]
    stages = {
        "keys": YAML(typ="safe").load(folder / "dvc.yaml")["stages"]["keys"],
        "probe": {
            "cmd": "sh workflow/launch probe",
            "deps": deps,
            "params": ["initialize"],
            "outs": ["probed"],
        },
    }
    YAML().dump({"stages": stages}, folder / "dvc.yaml")
    return Project(folder, {**ENVIRONMENT, "PYTHONPATH": str(tmp_path / "site")})


@pytest.mark.parametrize("engine", ["snakemake --cores 1", "dvc repro"])
def test_both_engines_notice_each_kind_of_change(probe, tmp_path, engine):
    assert probe.stages_run(engine) == {"probe"}

    probe.edit("IEEE 754 fixes", "The standard fixes", "src/dlstm/support/exact.py")
    probe.edit("is not valid YAML", "is no YAML", PARAMS)
    probe.edit("dpi: Annotated(.*) = 150", r"dpi: Annotated\1 = 300", PARAMS)
    install(tmp_path / "site", "tiny", "1.0+cu130")
    assert probe.stages_run(engine) == set()

    changes = {
        "code": lambda: probe.edit("/ 1024\n", "/ 512\n", "src/dlstm/support/exact.py"),
        "default": lambda: probe.edit("forget_bias: float = 2.5", "forget_bias: float = 1.0", PARAMS),
        "launcher": lambda: probe.edit("PYTHONHASHSEED=0", "PYTHONHASHSEED=1", "workflow/launch"),
        "library": lambda: install(tmp_path / "site", "tiny", "2.0"),
        "parser model": lambda: install(tmp_path / "site", "tiny_parser", "2.0"),
        "vectors": lambda: (tmp_path / "store/glove.txt").write_text("owl 3 4\n"),
        "pairs": lambda: (tmp_path / "pairs.csv").write_text("a,b,2\n"),
    }
    for name, change in changes.items():
        change()
        assert probe.stages_run(engine) == {"probe"}, name
    assert probe.is_clean()

    (tmp_path / "pairs.csv").rename(tmp_path / "moved.csv")
    probe.edit("../pairs.csv", str(tmp_path / "moved.csv"))
    assert probe.stages_run(engine) == set()

    os.mkfifo(tmp_path / "pipe")
    probe.edit("moved.csv", "pipe")
    assert "not a file on disk" in probe.run(engine, succeeds=False)


def test_a_stage_is_not_recorded_under_a_key_that_is_not_its_own(probe, tmp_path):
    (probe.folder / "edit-in-mid-run").touch()
    assert "code of this stage changed" in probe.run("dvc repro", succeeds=False)
    (probe.folder / "edit-in-mid-run").unlink()
    probe.run("dvc repro keys")
    install(tmp_path / "site", "tiny", "3.0")
    assert "tiny 3.0 is installed" in probe.run("dvc repro --single-item probe", succeeds=False)


def test_compiled_code_follows_an_edit_to_a_function_that_it_calls(tmp_path):
    """Numba's own cache would not."""
    folders.create(tmp_path, {})
    (tmp_path / "workflow/scripts/probe.py").write_text(
        "import numpy\nfrom dlstm.learning.compiled.recurrent import logistic\n"
        "values = numpy.full((1, 1), 9, 'f')\nlogistic(values)\nprint(f'{values[0, 0]:.2f}')"
    )
    project = Project(tmp_path)
    assert project.run("sh workflow/launch probe") == "1.00\n"
    project.edit("^TANH_LIMIT = 7.4", "TANH_LIMIT = 1.0", "src/dlstm/learning/compiled/lanes.py")
    assert project.run("sh workflow/launch probe") == "0.88\n"  # 1 / (1 + e⁻²)

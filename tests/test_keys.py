"""What makes a stage stale, and what does not."""

import contextlib
import os
import shutil

import pytest
from ruamel.yaml import YAML
from toy import ENVIRONMENT, Project

from dlstm import workspace
from dlstm.support.keys import write_keys

KERNEL, PARAMS = "src/dlstm/relatedness/kernel.py", "src/dlstm/support/params.py"
PROBE = """
from pathlib import Path

import tiny

from dlstm.support import exact
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    if Path("edit-in-mid-run").exists():
        with Path(exact.__file__).open("a") as source:
            source.write("EDITED = True")
    Path("probed").write_text(str(params.initialize))


run_stage(main)
"""


def keys(folder):
    write_keys()
    root = folder / "workflow/keys"
    return {str(file.relative_to(root).with_suffix("")): file.read_text() for file in root.rglob("*.txt")}


@pytest.fixture(scope="module")
def before(tmp_path_factory):
    workspace.create(folder := tmp_path_factory.mktemp("untouched"), {})
    with contextlib.chdir(folder):
        return keys(folder)


@pytest.mark.parametrize(
    ("file", "old", "new", "stale", "fresh"),
    [
        (KERNEL, "# not the biases", "# a comment", "", "*"),
        (KERNEL, "The batch's mean squared error", "Another docstring", "", "*"),
        ("src/dlstm/support/errors.py", "A problem the user can mend", "A typo", "", "*"),
        (
            "src/dlstm/relatedness/training.py",
            r"Training diverged \(NaN\) in epoch {epoch}",
            "NaN, {data}",
            "",
            "*",
        ),
        ("src/dlstm/relatedness/training.py", "seed %d, epoch", "run %d, epoch", "", "*"),
        ("src/dlstm/support/param_errors.py", "a whole number", "an integer", "", "*"),
        ("workflow/launch", "# Runs one stage", "# Starts one stage", "", "*"),
        ("src/dlstm/support/paths.py", r"\Z", "NEW = DATA / 'new'", "", "*"),
        (PARAMS, "^    corpus: Corpus", "    corpus: Corpus\n    new: int = 1", "", "*"),
        ("src/dlstm/__init__.py", '"load"]', '"load", "new"]', "", "*"),
        ("src/dlstm/cli/console.py", "^DECIMALS = 6", "DECIMALS = 5", "", "*"),
        (KERNEL, "1e-6", "1e-5", "dlstm/train dlstm/evaluate", "dlstm/parse iubc/train report/figures"),
        (
            "src/dlstm/learning/compiled/lanes.py",
            "7.4",
            "7.5",
            "dlstm/train iubc/train iubc/best",
            "dlstm/parse",
        ),
        (
            "src/dlstm/alignment/joint/weights.py",
            "= 4.0",
            "= 3.0",
            "iubc/train",
            "dlstm/train dlstm/embeddings",
        ),
        (
            PARAMS,
            "rho: Rate = 0.95",
            "rho: Rate = 0.9",
            "dlstm/train dlstm/tuned_train",
            "dlstm/parse iubc/train",
        ),
        (
            PARAMS,
            'encoder: str = "lstm"',
            'encoder: str = "gru"',
            "dlstm/initialize",
            "dlstm/parse iubc/train",
        ),
        ("src/dlstm/support/paths.py", "encoded/{split}", "arrays/{split}", "dlstm/train", "iubc/train"),
        ("src/dlstm/support/stage.py", "50_000", "60_000", "dlstm/train report/report", ""),
        ("src/dlstm/relatedness/__init__.py", r"\Z", "print()", "dlstm/train", "iubc/train"),
        ("workflow/launch", "PYTHONHASHSEED=0", "PYTHONHASHSEED=1", "dlstm/train report/report", ""),
        (
            "src/dlstm/report/dlstm_figures.py",
            "2.4, 1.1",
            "3, 1",
            "report/figures",
            "dlstm/train dlstm/compare iubc/best models/export",
        ),
    ],
)
def test_an_edit_changes_the_keys_of_the_stages_that_it_can_change(
    tmp_path, monkeypatch, before, file, old, new, stale, fresh
):
    workspace.create(tmp_path, {})
    monkeypatch.chdir(tmp_path)
    Project(tmp_path).edit(old, new, file)
    changed = {name for name, key in keys(tmp_path).items() if key != before[name]}
    assert set(stale.split()) <= changed
    assert not changed & (before.keys() if fresh == "*" else set(fresh.split()))


@pytest.mark.parametrize(
    "line",
    [
        "import dlstm.text.english",
        "from dlstm.text import english",
        "from dlstm.text.english import stem as root",
        "from ..text import english",
        "def later():\n    from ..text.english import stem",
    ],
)
def test_every_form_of_import_is_followed(tmp_path, monkeypatch, before, line):
    workspace.create(tmp_path, {})
    monkeypatch.chdir(tmp_path)
    assert "snowballstemmer==" not in before["dlstm/train"]
    Project(tmp_path).edit(r"\Z", line, KERNEL)
    assert "snowballstemmer==" in keys(tmp_path)["dlstm/train"]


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
    workspace.create(folder, overrides)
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
    workspace.create(tmp_path, {})
    (tmp_path / "workflow/scripts/probe.py").write_text(
        "import numpy\nfrom dlstm.learning.compiled.recurrent import logistic\n"
        "values = numpy.full((1, 1), 9, 'f')\nlogistic(values)\nprint(f'{values[0, 0]:.2f}')"
    )
    project = Project(tmp_path)
    assert project.run("sh workflow/launch probe") == "1.00\n"
    project.edit("^TANH_LIMIT = 7.4", "TANH_LIMIT = 1.0", "src/dlstm/learning/compiled/lanes.py")
    assert project.run("sh workflow/launch probe") == "0.88\n"  # 1 / (1 + e⁻²)

"""`dlstm init --refresh` keeps a user's work, and leaves a folder that works."""

import json
import logging
import shutil
import subprocess

import pytest
from ruamel.yaml import YAML
from toy import ROOT, Project
from workflows import add_the_docs_stage, append, edited_yaml, set_params

from dlstm.lab import paths
from dlstm.lab.folders import creation, refresh, template
from dlstm.lab.folders.manifest import MANIFEST
from dlstm.lab.params import load_params
from dlstm.support.errors import DlstmError

STORED, ITS_RELEASE = ROOT / "tests/stored/workflow-1", "8d566a8"
OWN_STAGE = """
  count:  # mine
    cmd: wc -l inputs/pairs.csv >count.txt
    deps: [inputs/pairs.csv]
    outs: [count.txt]"""


def contents(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
        if not {"__pycache__", ".git", "tmp"} & {*path.relative_to(folder).parts}
    }


def read(file):
    return YAML(typ="safe").load(file)


def refused(folder, message):
    before = contents(folder)
    with pytest.raises(DlstmError, match=message):
        refresh.refresh(folder)
    assert contents(folder) == before


@pytest.fixture
def folder(tmp_path):
    """Without Git, which a refresh must not count on."""
    creation.create(made := tmp_path / "folder", {"seeds": [7]})
    shutil.rmtree(made / ".git", ignore_errors=True)
    return made


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    """The workflow files of the dlstm that refreshes, for a test to change. Ask for it after `folder`."""
    for file in template.files_under(ROOT, [*template.CODE, "dvc.yaml", "params.yaml"]):
        (tmp_path / "next" / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / file, tmp_path / "next" / file)
    monkeypatch.setattr(template, "TEMPLATE", tmp_path / "next")
    return tmp_path / "next"


@pytest.fixture
def stored(tmp_path):
    """The code that the release copied comes from Git's history. Without that, the folder lacks it."""
    made = shutil.copytree(STORED, tmp_path / "stored")
    code = ["src", *template.CODE, ":!workflow/scripts/extensions"]
    archive = subprocess.run(["git", "archive", ITS_RELEASE, *code], cwd=ROOT, capture_output=True)
    if not archive.returncode:
        subprocess.run(["tar", "-x"], cwd=made, input=archive.stdout, check=True)
    for file in template.files_under(ROOT, creation.STARTING_FILES):
        (made / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / file, made / file)
    Project(made).run("git init -q")
    return made


def test_a_folder_of_format_1_is_refreshed_whole_and_runs(stored, tmp_path):
    append(stored / "dvc.yaml", OWN_STAGE)
    (encoder := stored / paths.ENCODERS / "mine.py").parent.mkdir(parents=True, exist_ok=True)
    encoder.write_text("from dlstm.siamese.encoders import gru")
    with edited_yaml(stored / "dvc.yaml") as dag:
        dag["stages"]["tuned_train"]["meta"]["job"]["runtime"] = 999
    params, stages = load_params(stored / "params.yaml"), read(stored / "dvc.yaml")["stages"]
    set_params(stored, {"accurate": {"seed": 1}})  # which that release knew, whether or not this one does
    refresh.refresh(stored)

    creation.create(new := tmp_path / "new", {"corpus": "own"})
    assert encoder.read_text() == "from dlstm.siamese.encoders import gru"
    encoder.unlink()
    for place in ("src", "workflow/scripts", "workflow/rules"):
        assert contents(stored / place) == contents(new / place)
    expected = read(new / "dvc.yaml")["stages"] | {"count": stages["count"]}
    expected["tuned_train"]["meta"]["job"]["runtime"] = 999
    assert read(stored / "dvc.yaml")["stages"] == expected
    assert stages.keys() <= expected.keys()
    assert load_params(stored / "params.yaml") == params
    assert Project(stored).stages_run("dvc repro prepare count") == {"download", "prepare", "count"}


def test_an_edit_in_a_folder_of_format_1_is_told_from_what_its_release_wrote(stored):
    with edited_yaml(stored / "dvc.yaml") as dag:
        dag["stages"]["train"]["cmd"] += " && echo done"
    refused(stored, r"both changed:\n  dvc.yaml, stage train: cmd\nMove")


def test_what_only_the_user_changed_stays_and_the_rest_is_renewed(folder, next_release):
    add_the_docs_stage(folder)
    append(folder / paths.ENCODERS / "mine.py", "from . import gru")
    append(folder / "Snakefile", "# mine")
    with edited_yaml(folder / "dvc.yaml") as dag:
        dag["stages"]["pretrain"]["do"]["meta"]["job"]["runtime"] = 999
        del dag["stages"]["train"]["meta"]
    append(next_release / paths.LAUNCHER, "# new")
    (next_release / paths.SCRIPTS / "siamese/examples.py").unlink()
    with edited_yaml(next_release / "dvc.yaml") as dag:
        del dag["stages"]["examples"]
        for stage in (dag["stages"]["pretrain"]["do"], dag["stages"]["train"]):
            stage["cmd"] += " new"
    before, expected = contents(folder), read(folder / "dvc.yaml")["stages"]
    refresh.refresh(folder)

    after = contents(folder)
    (backup,) = (folder / refresh.BACKUPS).iterdir()
    assert backup.read_bytes() == before["dvc.yaml"]
    assert before.keys() - after.keys() == {"workflow/scripts/siamese/examples.py"}
    assert {name for name in before.keys() & after.keys() if before[name] != after[name]} == {
        "workflow/launch",
        "dvc.yaml",
        MANIFEST,
    }
    del expected["examples"]
    for stage in (expected["pretrain"]["do"], expected["train"]):
        stage["cmd"] += " new"
    assert read(folder / "dvc.yaml")["stages"] == expected

    refresh.refresh(folder)
    assert contents(folder) == after


def test_what_both_changed_is_named_and_the_advice_works(folder, next_release):
    for place, words in {folder: "mine", next_release: "new"}.items():
        append(place / "Snakefile", f"# {words}")
        append(place / paths.SCRIPTS / "added.py", f"# {words}")
    append(folder / paths.SCRIPTS / "siamese/examples.py", "# mine")
    (next_release / paths.SCRIPTS / "siamese/examples.py").unlink()
    with edited_yaml(folder / "dvc.yaml") as mine, edited_yaml(next_release / "dvc.yaml") as new:
        mine["stages"]["examples"]["frozen"] = True
        del new["stages"]["examples"]
    files = ["Snakefile", "workflow/scripts/added.py", "workflow/scripts/siamese/examples.py"]
    refused(folder, "\n  ".join(["changed:", *files, "dvc.yaml, stage examples: frozen\n"]))

    for file in files:
        (folder / file).unlink()
    with edited_yaml(folder / "dvc.yaml") as mine:
        del mine["stages"]["examples"]
    refresh.refresh(folder)
    assert (folder / "Snakefile").read_text().endswith("# new\n")


def test_a_refresh_that_would_break_the_folder_is_undone(folder, next_release):
    append(next_release / "Snakefile", "# new")
    (next_release / "workflow/rules/more").mkdir()
    (next_release / "workflow/rules/more/new.smk").touch()
    (next_release / paths.SCRIPTS / "siamese/examples.py").unlink()
    with edited_yaml(next_release / "dvc.yaml") as dag:
        del dag["stages"]["examples"]
    append(folder / paths.SCRIPTS / "mine.py", "from dlstm.moved import away\nopen('ran', 'w')")
    append(folder / "dvc.yaml", "  mine: {cmd: sh workflow/launch siamese/examples, params: [train.gone]}")
    refused(folder, r"(?s)mine.py, line 1: .*dlstm.moved.*mine needs .*examples.py.*mine needs train.gone")
    append(folder / "params.yaml", "sedes: [1]")
    refused(folder, "sedes: unknown key")


def test_a_full_disk_changes_nothing(folder, next_release, monkeypatch):
    for file in ("Snakefile", paths.LAUNCHER):
        append(next_release / file, "# new")

    def write(path, content):
        if path.name == "launch":
            raise OSError("No space left on device")
        path.write_bytes(content)

    monkeypatch.setattr(refresh, "write_bytes", write)
    before = contents(folder)
    with pytest.raises(OSError, match="No space"):
        refresh.refresh(folder)
    assert contents(folder) == before


def test_retired_params_go_and_missing_ones_come_at_any_depth_and_no_value_changes(folder, caplog):
    with edited_yaml(folder / "params.yaml") as params:
        del params["encoder"], params["pretrain"]["rho"], params["head"]["perceptron"]["dropout"]
    expected = load_params(folder / "params.yaml")
    with edited_yaml(folder / "params.yaml") as params:
        del params["compare"]
    set_params(folder, {"bygone": {"epochs": 3}, "tuned.training.momentum": 0.9})
    manifest = json.loads((folder / MANIFEST).read_text())
    manifest["params"] += ["bygone", "bygone.epochs", "tuned.training.momentum", "never_set"]
    (folder / MANIFEST).write_text(json.dumps(manifest))
    with caplog.at_level(logging.INFO, "dlstm"):
        refresh.refresh(folder)

    assert "taken out: bygone, tuned.training.momentum\n" in caplog.text
    assert load_params(folder / "params.yaml") == expected
    written = read(folder / "params.yaml")
    assert (
        "encoder" in written and "rho" in written["pretrain"] and "dropout" in written["head"]["perceptron"]
    )
    assert [read(file)["bygone"] for file in (folder / refresh.BACKUPS).iterdir()] == [{"epochs": 3}]


def test_a_further_candidate_brings_its_stages_scripts_and_params(tmp_path):
    creation.create(tmp_path, {**creation.own_params(100, False), "own.train": "pairs.csv"})
    assert not {"transformer", "ists", "general"} & read(tmp_path / "params.yaml").keys()
    set_params(tmp_path, {"select.models": ["tuned", "transformer"]})
    refresh.refresh(tmp_path)
    command = read(tmp_path / "dvc.yaml")["stages"]["transformer_train"]["cmd"]
    assert (tmp_path / paths.SCRIPTS / f"{command.split()[2]}.py").is_file()
    assert "transformer" in read(tmp_path / "params.yaml")


def test_what_is_no_workflow_folder_of_ours_is_refused(folder):
    with pytest.raises(DlstmError, match="not empty"):
        creation.create(folder, {})
    append(folder / "params.yaml", "seeds: [")
    refused(folder, "params.yaml is not valid YAML")
    for content, message in {'{"format_version": 99}': "Upgrade", '{"format_ver': "damaged"}.items():
        (folder / MANIFEST).write_text(content)
        refused(folder, message)
    (folder / MANIFEST).unlink()
    refused(folder, "not made by `dlstm init`")

"""A stage under `dvc repro` and `dvc exp run`, started by the real launcher."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from toy import ENVIRONMENT, ROOT, Toy, wait_until

from dlstm.lab.scheduler.experiment import prepare_copy
from dlstm.support.errors import DlstmError

DAG = """\
stages:
  probe:
    wdir: {wdir}
    cmd: sh workflow/launch probe
    deps: [{deps}]
    params: [scale]
    metrics: [{{results/all.txt: {{cache: false}}}}]
"""
EDITS = """\
from pathlib import Path

Path("results").mkdir(exist_ok=True)
Path("results/all.txt").touch()
original = Path("input.txt").read_text()
Path("input.txt").write_text("edited, and put back")
Path("input.txt").write_text(original)
Path("folder/added").touch()
Path("folder/deleted").unlink()
Path("../outside").write_text("edited")
Path("params.yaml").write_text("scale: 2\\nrate_a: 9")
Path("stage.sh").write_text("no input of this stage")
"""
READS = """\
import sys
from pathlib import Path

Path("results").mkdir(exist_ok=True)
Path("results/all.txt").write_text(" ".join([sys.prefix, *map(Path.read_text, map(Path, {files}))]))
"""


def launched(folder, script):
    """In an environment that is not activated. DVC's queue starts its workers by the name `dvc`."""
    (folder / "bin").mkdir(parents=True)
    (folder / "bin/dvc").symlink_to(Path(sys.executable).with_name("dvc"))
    (folder / "workflow/scripts").mkdir(parents=True)
    (folder / "workflow/scripts/probe.py").write_text(script)
    shutil.copy(ROOT / "workflow/launch", folder / "workflow")
    (folder / ".dlstm-python").write_text(sys.executable)
    toy = Toy(folder, {**ENVIRONMENT, "PATH": f"{folder}/bin:{os.defpath}"}).create()
    toy.run("git config user.name Test")
    toy.run("git config user.email test@example.org")
    return toy


def test_every_kind_of_input_that_is_edited_in_mid_run_is_named_and_nothing_is_recorded(tmp_path):
    toy = launched(folder := tmp_path / "project", EDITS)
    for file in ("project/folder/deleted", "project/folder/kept", "outside"):
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).touch()
    (folder / "link").symlink_to("../outside")
    (folder / "dvc.yaml").unlink()
    (folder / "extensions").mkdir()
    (folder / "extensions/dvc.yaml").write_text(DAG.format(wdir="..", deps="input.txt, folder, link"))

    output = toy.run("dvc repro extensions/dvc.yaml", succeeds=False)
    assert "Error: folder/added, folder/deleted, input.txt, link, scale in params.yaml changed" in output
    assert not (folder / "extensions/dvc.lock").exists()


@pytest.mark.parametrize(("file", "text"), [("input.txt", "y"), ("params.yaml", "scale: 2")])
def test_an_edit_just_as_a_stage_ends_leaves_no_false_record(tmp_path, file, text):
    late = f"import atexit\natexit.register(Path({file!r}).write_text, {text!r})"
    toy = launched(tmp_path, READS.format(files=[file]) + late)
    (tmp_path / "dvc.yaml").write_text(DAG.format(wdir=".", deps="input.txt"))
    toy.run("dvc repro")
    wait_until(lambda: "probe" not in (tmp_path / "dvc.lock").read_text())
    toy.run("dvc --wait-for-lock repro")
    assert (tmp_path / "results/all.txt").read_text().endswith(text)


def test_dvc_waits_for_a_stage_that_outlived_its_killed_run(tmp_path):
    toy = Toy(tmp_path).create(guarded=True)
    with toy.held_at(["prepare"], "dvc repro prepare") as killed:
        killed.kill()
        killed.wait()
        with toy.held_at([], "dvc --wait-for-lock repro prepare") as second:
            wait_until(lambda: "Waiting for prepare" in toy.output() or toy.started())
            assert not toy.started()
    assert second.returncode == 0
    assert (tmp_path / "data/prepared").read_text().split() == ["1", "x", "complete"]


@pytest.mark.parametrize(
    ("commands", "environment"),
    [(["--temp"], ".dlstm-python"), (["--queue", "--run-all"], ".venv")],
)
def test_an_experiment_in_a_copy_gets_the_environment_and_the_ignored_files(tmp_path, commands, environment):
    files = ["vectors/glove.zip", "inputs/pairs.csv", "encoders/mine/weights"]
    toy = launched(tmp_path, READS.format(files=files))
    if environment == ".venv":
        (tmp_path / ".dlstm-python").unlink()
        (tmp_path / ".venv").symlink_to(sys.prefix)
    (tmp_path / "dvc.yaml").write_text(DAG.format(wdir=".", deps="input.txt"))
    toy.edit(r"\Z", "embeddings: {name: vectors/glove.zip/50d.txt}\nown: {train: [inputs/pairs.csv]}\n")
    toy.edit(r"\Z", "added: {by_a_user: encoders/mine}\n")
    toy.commit()
    for file in map(tmp_path.joinpath, files):
        file.parent.mkdir(parents=True)
        file.write_text(file.stem)

    for command in commands:
        toy.run(f"dvc exp run {command}")
    experiment = toy.run("git for-each-ref --format=%(refname) refs/exps/??/*/*").strip()
    prefix, *read = toy.run(f"git show {experiment}:results/all.txt").split()
    assert Path(prefix).samefile(sys.prefix)
    assert read == ["glove", "pairs", "weights"]


def test_a_path_that_an_experiment_cannot_reach_is_refused_with_the_one_to_write(tmp_path, monkeypatch):
    (copy := tmp_path / "project/.dvc/tmp/copy").mkdir(parents=True)
    (copy / "params.yaml").write_text("own: {train: ../pairs.csv}")
    (tmp_path / "pairs.csv").touch()
    monkeypatch.chdir(copy)
    monkeypatch.setenv("DVC_ROOT", str(tmp_path / "project"))
    with pytest.raises(DlstmError, match=f"own.train .* Write it as {tmp_path}/pairs.csv"):
        prepare_copy()


def test_a_param_that_only_looks_like_a_path_links_nothing(tmp_path, monkeypatch):
    copy = Toy(tmp_path / "copy").create().folder
    (copy / "params.yaml").write_text(f"own: {{first: data, label: models, sheet: {'x' * 300}, split: ''}}")
    for outputs in ("data", "models"):
        (tmp_path / outputs).mkdir()
    before = {*copy.iterdir()}
    monkeypatch.chdir(copy)
    monkeypatch.setenv("DVC_ROOT", str(tmp_path))
    prepare_copy()
    assert {*copy.iterdir()} == before


def test_experiments_restore_a_folder_whose_committed_version_the_cache_lacks(tmp_path):
    toy = launched(
        tmp_path, "import os\nos.makedirs('data', exist_ok=True)\nopen('data/key', 'w').write('1')"
    )
    (tmp_path / "dvc.yaml").write_text(
        """stages:
  first: {cmd: sh workflow/launch probe, outs: [{data/key: {cache: false}}]}
  folder:
    cmd: sh stage.sh folder data/folder/file scale data/key
    deps: [data/key]
    params: [scale]
    outs: [data/folder]
  reader: {cmd: cp data/folder/file data/copy, deps: [data/folder/file], outs: [data/copy]}"""
    )
    toy.run("dvc repro")
    toy.commit()
    shutil.rmtree(tmp_path / ".dvc/cache")
    toy.run("dvc exp run --temp -S scale=2")
    assert "'reader' is cached" in toy.run("dvc exp run --temp -S scale=2 -S rate_a=5")

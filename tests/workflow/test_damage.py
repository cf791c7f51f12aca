"""Damage to what DVC stores."""

import hashlib
import json
import shutil

import pytest
from toy import ROOT, Toy

import dlstm
from dlstm.lab.scheduler.dvc_project import DvcProject
from dlstm.support.errors import DlstmError

SNAKEMAKE = "snakemake --cores 2"
REPAIR = "dlstm repair"


def rot(toy, content, suffix=""):
    md5 = hashlib.md5(content).hexdigest()
    stored = toy.folder / ".dvc/cache/files/md5" / md5[:2] / (md5[2:] + suffix)
    stored.chmod(0o644)
    stored.write_bytes(content.replace(b"x", b"?"))
    stored.chmod(0o444)
    return stored


def test_what_comes_damaged_from_the_cache_is_recomputed_and_so_is_what_read_it(tmp_path):
    toy = Toy(tmp_path).create()
    toy.run(SNAKEMAKE)
    whole = {name: (tmp_path / name).read_bytes() for name in ("models/a", "models/b", "results/all.txt")}
    stored = {name: rot(toy, whole[name]) for name in ("models/a", "models/b")}
    (tmp_path / "models/a").unlink()
    toy.edit("scale: 1", "scale: 1.5")  # gather runs again, and should give the same
    toy.run("dvc repro")
    assert "?" in toy.result()
    (tmp_path / "models/b").unlink()

    (tmp_path / "started").unlink()
    output = toy.run(SNAKEMAKE)
    assert "Damaged: models/a." in output
    assert f"{stored['models/b'].relative_to(tmp_path)} in the cache is damaged" in output
    assert toy.started() == ["fit@a", "fit@b", "gather"]
    assert {name: (tmp_path / name).read_bytes() for name in whole} == whole
    assert all(file.read_bytes() == whole[name] for name, file in stored.items())


def test_dvc_repro_stops_at_damage_and_names_the_command_that_repairs_it(tmp_path):
    toy = Toy(tmp_path).create(guarded=True)
    toy.edit(" models/b$", "", "dvc.yaml")
    toy.edit("stage.sh, models]", "stage.sh, models/a]", "dvc.yaml")
    toy.run("dvc repro")
    whole = {name: (tmp_path / name).read_bytes() for name in ("models/a", "models/b", "results/all.txt")}
    stored = {name: rot(toy, whole[name]) for name in ("models/a", "models/b")}
    for name in stored:
        (tmp_path / name).unlink()
    toy.edit("scale: 1", "scale: 1.5")

    (tmp_path / "started").unlink()
    refusal = toy.run("dvc repro prepare fit gather", succeeds=False)
    assert "Damaged: models/a, models/b. Run `dlstm repair`" in refusal
    assert toy.started() == ["prepare"]
    assert all(b"?" in file.read_bytes() for file in stored.values())
    assert toy.stages_run_by(REPAIR) == ["fit@a", "fit@b"]
    assert toy.stages_run_by("dvc repro") == ["gather"]
    assert {name: (tmp_path / name).read_bytes() for name in whole} == whole
    assert all(file.read_bytes() == whole[name] for name, file in stored.items())
    assert toy.is_clean()


def test_a_damaged_listing_does_not_rename_the_files_of_a_folder(tmp_path):
    toy = Toy(tmp_path).create(guarded=True)
    toy.edit("prepare data/prepared", "prepare data/prepared/x", "dvc.yaml")
    toy.edit("data/prepared$", "data/prepared/*", "dvc.yaml")
    toy.run("dvc repro fit@a")
    md5 = hashlib.md5((tmp_path / "data/prepared/x").read_bytes()).hexdigest()
    rot(toy, json.dumps([{"md5": md5, "relpath": "x"}]).encode(), ".dir")
    (tmp_path / "data/prepared/x").unlink()

    assert "Damaged: data/prepared." in toy.run("dvc repro fit@a", succeeds=False)
    toy.run(REPAIR)
    toy.run("dvc repro fit@a")
    assert [file.name for file in (tmp_path / "data/prepared").iterdir()] == ["x"]


def test_what_was_restored_with_no_stage_after_it_is_repaired_on_request(tmp_path):
    toy = Toy(tmp_path).create(guarded=True)
    toy.run("dvc repro")
    rot(toy, whole := (tmp_path / "results/all.txt").read_bytes())
    (tmp_path / "results/all.txt").unlink()
    toy.run("dvc repro")
    assert "Damaged: results/all.txt." in toy.run(f"{REPAIR} --check", succeeds=False)
    assert "?" in toy.result()
    assert toy.stages_run_by(REPAIR) == ["gather"]
    assert (tmp_path / "results/all.txt").read_bytes() == whole
    toy.run(f"{REPAIR} --check")


def test_repair_outside_a_workflow_says_where_to_run_it(command):
    assert "Run this in the workflow's folder" in command("repair", status=2).err


def test_half_a_list_of_busy_files_is_refused_with_the_way_out(tmp_path, monkeypatch):
    Toy(tmp_path).create()
    monkeypatch.chdir(tmp_path)
    project = DvcProject(warn=print)
    (tmp_path / ".dvc/tmp/rwlock").write_text("")
    with pytest.raises(DlstmError, match=r"Delete \.dvc/tmp/rwlock"):
        project.is_stale("prepare")


@pytest.mark.parametrize("remains", ["", "schema: '2."])
def test_half_a_lock_file_is_refused_with_the_way_out(tmp_path, monkeypatch, remains):
    Toy(tmp_path).create()
    (tmp_path / "dvc.lock").write_text(remains)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(DlstmError, match="Take it back from Git, or delete it"):
        DvcProject(warn=print)


def test_a_model_that_dvc_links_into_its_cache_needs_no_trust(tmp_path):
    toy = Toy(tmp_path).create()
    shutil.copytree(ROOT / "tests/stored/format-3/general", tmp_path / "model")
    (tmp_path / ".dvc/config.local").write_text("[cache]\n    type = symlink\n")
    toy.run("dvc add model")
    assert (tmp_path / "model/model.json").is_symlink()
    assert dlstm.load(tmp_path / "model").similarity("A man sings", "A man sings") > 4

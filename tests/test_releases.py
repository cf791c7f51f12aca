"""What users made with an earlier release still works. The release's own code makes it, from Git's history."""

import json
import subprocess
import sys

import pytest
from toy import ENVIRONMENT, ROOT, SAMPLE, Project

import dlstm
from dlstm.siamese.checkpoint import Checkpoint

RELEASES = ["af9ba0b", "6604c26"]
PAIRS = [
    ["A young man is playing a red guitar", "A man is playing a guitar"],
    ["Two goats cross a bridge", "There is no goat on the bridge"],
    ["A black cat sleeps on the sofa", "A cat is resting"],
]
DESCRIBE = """
import dlstm, json, sys
print(json.dumps([dlstm.load(sys.argv[2]).explain(*pair).to_dict() for pair in json.loads(sys.argv[1])]))
"""


@pytest.fixture(params=RELEASES)
def release(request, tmp_path):
    archive = subprocess.run(["git", "archive", request.param], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip("needs Git's history")
    (tmp_path / "release").mkdir()
    subprocess.run(["tar", "-x"], cwd=tmp_path / "release", input=archive.stdout, check=True)
    return Project(tmp_path / "release", {**ENVIRONMENT, "PYTHONPATH": str(tmp_path / "release/src")})


def test_a_model_folder_gives_the_answers_that_it_gave_then(release):
    manifests = (release.folder / "src/dlstm/shipped").rglob("model.json")
    folders = [file.parent for file in manifests if file.parent.name != "accurate"]  # it needs a download
    assert folders
    for folder in folders:
        command = [sys.executable, "-c", DESCRIBE, json.dumps(PAIRS), folder]
        model = dlstm.load(folder)
        for pair, then in zip(
            PAIRS, json.loads(subprocess.check_output(command, env=release.environment)), strict=True
        ):
            now = model.explain(*pair).to_dict()
            assert now == {
                **then,
                "points": None,
                "relatedness": pytest.approx(then["relatedness"], abs=1e-6),
                # A folder without an aligner takes the package's, which may have improved.
                "alignments": (then if (folder / "aligner").is_dir() else now)["alignments"],
            }


def test_a_workflow_folder_runs_as_it_is_and_after_a_refresh(release, tmp_path):
    release.run(f"dlstm init {tmp_path / 'old'} --sample")
    project = Project(tmp_path / "old")
    assert not (project.folder / "src/dlstm/lab").exists()
    project.edit("^starts: .*", "starts: [scratch]")
    project.edit("^seeds: .*", "seeds: [7]")
    project.run("snakemake --cores 2 train@0.5-scratch")
    weights = project.folder / "models/relatedness/sweep/0.5-scratch/weights.safetensors"
    names, before = set(project.run("dvc stage list --name-only").split()), Checkpoint.load(weights)

    project.edit("^starts: .*", "starts: [pretrained, scratch]")
    project.run("dlstm init . --refresh")
    assert names <= set(project.run("dvc stage list --name-only").split())
    project.edit("^starts: .*", "starts: [scratch]")
    project.run("snakemake --cores 2 evaluate ists_prepare")
    assert before.seeds == Checkpoint.load(weights).seeds == [7]
    assert list(project.json("results/metrics/sweep.json")) == ["0.0-scratch", "0.5-scratch"]
    assert "log: logs/report.log" in project.run("snakemake -n")


@pytest.mark.parametrize("release", ["6604c26"], indirect=True)
def test_a_folder_for_own_pairs_keeps_its_stages_after_a_refresh(release, tmp_path):
    release.run(
        f"dlstm init {tmp_path / 'old'} --data {SAMPLE}/relatedness/sick/SICK_train.txt --transformer"
    )
    project = Project(tmp_path / "old")
    names = set(project.run("dvc stage list --name-only").split())
    project.run("dlstm init . --refresh")
    assert set(project.run("dvc stage list --name-only").split()) > names
    project.run("snakemake --cores 2 refit")
    assert dlstm.load(project.folder / "models/candidates/refitted").has_entailment


@pytest.mark.parametrize("module", ["scheduling.repair", "scheduling.verify"])
def test_the_module_commands_keep_their_names(module):
    assert "usage: " in Project(ROOT).run(f"python -m dlstm.{module} --help")

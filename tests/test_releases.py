"""What users made with an earlier release still works. The release's own code makes it, from Git's history."""

import json
import subprocess
import sys

import pytest
from toy import ENVIRONMENT, ROOT, Project

import dlstm
from dlstm.relatedness.checkpoint import Checkpoint

RELEASES = ["af9ba0b"]
PAIRS = [
    ["A young man is playing a red guitar", "A man is playing a guitar"],
    ["Two goats cross a bridge", "There is no goat on the bridge"],
    ["A black cat sleeps on the sofa", "A cat is resting"],
]
DESCRIBE = """
import dlstm, json, sys
print(json.dumps([dlstm.load().explain(*pair).to_dict() for pair in json.loads(sys.argv[1])]))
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
    printed = subprocess.check_output(
        [sys.executable, "-c", DESCRIBE, json.dumps(PAIRS)], env=release.environment
    )
    model = dlstm.load(release.folder / "src/dlstm/shipped")
    for pair, then in zip(PAIRS, json.loads(printed), strict=True):
        assert model.explain(*pair).to_dict() == {
            **then,
            "relatedness": pytest.approx(then["relatedness"], abs=1e-6),
        }


def test_a_workflow_folder_runs_as_it_is_and_after_a_refresh(release, tmp_path):
    release.run(f"dlstm init {tmp_path / 'old'} --sample")
    project = Project(tmp_path / "old")
    assert not (project.folder / "workflow/scripts/keys.py").exists()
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

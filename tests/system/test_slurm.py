"""The cluster profile on a real one-node Slurm."""

import os
import re
import signal

from toy import SUBMIT, Project, Toy, wait_until


def jobs(project):
    """Slurm's own records of the project's jobs, by stage."""
    records = [
        dict(re.findall(r"(\S+?)=(\S*)", line))
        for line in project.run("scontrol --oneliner show jobs").splitlines()
    ]
    own = [record for record in records if record.get("WorkDir") == str(project.folder)]
    return [(record["Comment"].removeprefix("rule_job-"), record) for record in own]


def test_real_training_stages_are_gpu_jobs_and_give_the_bytes_of_a_local_run(cluster, sample, copy):
    project = Project(copy.folder, cluster)
    training = ["ists_train@2016-images-run1", "train@0.5-scratch"]
    assert project.stages_run(f"{SUBMIT} --forcerun choose {' '.join(training)}") == {*training, "choose"}
    assert project.is_clean()
    for weights in (
        "relatedness/sweep/0.5-scratch/weights.safetensors",
        "ists/joint/2016-images/run1.safetensors",
    ):
        assert (copy.folder / "models" / weights).read_bytes() == (
            sample.folder / "models" / weights
        ).read_bytes()

    submitted = jobs(project)
    assert sorted(name for name, _ in submitted) == training
    for name, record in submitted:
        assert record["JobState"] == "COMPLETED"
        assert re.fullmatch(r"gres[:/]gpu:1", record["TresPerJob"])
        assert (record["MinMemoryNode"], record["TimeLimit"]) == ("4000M", "01:00:00")
        assert re.search(
            "has a GPU that torch cannot use|Using cuda", (copy.folder / f"logs/{name}.log").read_text()
        )


def test_a_cancelled_job_is_not_recorded_and_an_earlier_value_submits_nothing(cluster, tmp_path):
    toy = Toy(tmp_path, cluster).create()
    toy.edit("gpu: 1", "gpu: 0", "slurm/config.yaml")
    toy.run("snakemake --cores 2")
    before = toy.result()
    toy.edit("rate_a: 2", "rate_a: 7")
    with toy.held_at(["fit@a"], SUBMIT) as process:
        ((_, record),) = jobs(toy)
        assert "TresPerJob" not in record
        toy.run(f"scancel {record['JobId']}")
        assert process.wait(120) != 0
    assert toy.stages_run_by("dvc repro") == ["fit@a", "gather"]

    toy.edit("rate_a: 7", "rate_a: 2")
    assert toy.stages_run_by(SUBMIT) == []
    assert len(jobs(toy)) == 1
    assert toy.result() == before


def test_jobs_that_outlive_a_killed_run_are_adopted(cluster, tmp_path):
    toy = Toy(tmp_path, cluster).create()
    toy.edit("# gpu_model: a100", "gpu_model: fake", "slurm/config.yaml")
    toy.edit("# slurm_partition: gpu", "slurm_partition: main", "slurm/config.yaml")
    with toy.held_at(["fit@a", "fit@b"], SUBMIT) as process:
        os.kill(process.pid, signal.SIGKILL)
    wait_until(lambda: all(record["JobState"] != "RUNNING" for _, record in jobs(toy)))
    assert toy.stages_run_by(SUBMIT) == ["gather"]
    assert [record["TresPerJob"][-10:] for _, record in jobs(toy)] == ["gpu:fake:1"] * 2
    assert toy.is_clean()


def test_a_users_defaults_for_squeue_hide_no_job(cluster, tmp_path):
    toy = Toy(tmp_path, cluster | {"SQUEUE_PARTITION": "other", "SQUEUE_ACCOUNT": "other"}).create()
    toy.edit(
        "^echo complete",
        'case $name in fit*) echo "Warning: slow"; sleep 12 ;; esac; echo complete',
        "stage.sh",
    )
    output = toy.run(f"{SUBMIT} fit@a --latency-wait 2 --seconds-between-status-checks 1")
    assert "fit@a: Warning: slow" in output
    assert "fit@a:" in (tmp_path / "dvc.lock").read_text()

"""The cluster profile on a real Slurm with three nodes."""

import contextlib
import os
import re
import signal

import pytest
from toy import ENVIRONMENT, SUBMIT, Project, Toy, wait_until
from workflows import set_params

QUICK = f"{SUBMIT} --slurm-init-seconds-before-status-checks 1 --seconds-between-status-checks 1"
# As on Lustre with `localflock`, or NFS with `nolock`: a lock excludes only processes of the same host.
LOCAL_LOCKS = """\
import fcntl, os, socket
flock = fcntl.flock
def local(file, operation):
    name = os.readlink(f"/proc/self/fd/{file if isinstance(file, int) else file.fileno()}")
    if "/writers/" in name or name.endswith("/.dvc/tmp/lock"):
        descriptor = os.open(f"{name}@{socket.gethostname()}", os.O_CREAT | os.O_RDWR)
        os.dup2(descriptor, file if isinstance(file, int) else file.fileno())
        os.close(descriptor)
    flock(file, operation)
fcntl.flock = local
"""


@pytest.fixture
def toy(cluster, tmp_path):
    return Toy(tmp_path, host=cluster).create()


def on_node(number, project):
    return Toy(project.folder, project.environment, [*project.host, "on-node", str(number)])


def with_local_locks(toy):
    (toy.folder / "site").mkdir()
    (toy.folder / "site/sitecustomize.py").write_text(LOCAL_LOCKS)
    toy.environment = {**ENVIRONMENT, "PYTHONPATH": str(toy.folder / "site")}


def jobs(project):
    """Slurm's own records of the project's jobs, by stage."""
    records = [
        dict(re.findall(r"(\S+?)=(\S*)", line))
        for line in project.run("scontrol --oneliner show jobs").splitlines()
    ]
    own = [record for record in records if record.get("WorkDir") == str(project.folder)]
    return [(record["Comment"].removeprefix("rule_job-"), record) for record in own]


def test_real_stages_and_variants_are_gpu_jobs_and_give_the_bytes_of_a_local_run(cluster, sample, copy):
    project = Project(copy.folder, host=cluster)
    variants = {f"size{size}": {"initialize": {"hidden_size": size}} for size in (4, 8)}
    set_params(copy.folder, {"variants": variants})
    training = ["ists_train@2016-images-run1", "train@0.5-scratch"]
    grid = [f"variant@{name}" for name in variants]
    ran = project.stages_run(f"{QUICK} variant {' '.join(training)} --forcerun {' '.join(training)}")
    assert ran == {*training, *grid, "variant_recipes"}
    assert project.run(f"dvc status --json {' '.join(sorted(ran))}").strip() == "{}"
    for weights in (
        "relatedness/sweep/0.5-scratch/weights.safetensors",
        "ists/joint/2016-images/run1.safetensors",
    ):
        assert (copy.folder / "models" / weights).read_bytes() == (
            sample.folder / "models" / weights
        ).read_bytes()

    submitted = jobs(project)
    assert sorted(name for name, _ in submitted) == training + grid
    for name, record in submitted:
        assert record["JobState"] == "COMPLETED"
        assert re.fullmatch(r"gres[:/]gpu:1", record["TresPerJob"])
        assert (record["MinMemoryNode"], record["TimeLimit"]) == ("4000M", "01:00:00")
        assert re.search(
            "has a GPU that torch cannot use|Using cuda", (copy.folder / f"logs/{name}.log").read_text()
        )


def test_a_cancelled_job_is_not_recorded_and_an_earlier_value_submits_nothing(toy):
    toy.edit("gpu: 1", "gpu: 0\n  gpu_model: fake-80gb", "slurm/config.yaml")
    toy.run("snakemake --cores 2")
    before = toy.result()
    toy.edit("rate_a: 2", "rate_a: 7")
    with toy.held_at(["fit@a"], f"{QUICK} --latency-wait 2") as process:
        ((_, record),) = jobs(toy)
        assert "TresPerJob" not in record
        toy.run(f"scancel {record['JobId']}")
        assert process.wait(120) != 0
    assert toy.stages_run_by("dvc repro") == ["fit@a", "gather"]

    toy.edit("rate_a: 7", "rate_a: 2")
    assert toy.stages_run_by(SUBMIT) == []
    assert len(jobs(toy)) == 1
    assert toy.result() == before


def test_a_requeued_job_and_one_whose_node_is_lost_run_again_and_are_recorded(toy):
    with toy.held_at(["fit@a", "fit@b"], QUICK) as process:
        first, second = (record for _, record in jobs(toy))
        lost = second["NodeList"]
        assert lost != first["NodeList"]
        toy.run(f"scontrol requeue {first['JobId']}")
        toy.run(f"scontrol update nodename={lost} state=down reason=test")
        try:

            def both_started_again():
                for _, record in jobs(toy):
                    if record["JobState"] == "PENDING":  # Slurm holds it back for two minutes
                        with contextlib.suppress(AssertionError):  # unless it has just started
                            toy.run(f"scontrol update jobid={record['JobId']} starttime=now")
                return len(toy.started()) == 5 or process.poll() is not None

            wait_until(both_started_again)
        finally:
            toy.run(f"scontrol update nodename={lost} state=resume")
    assert process.returncode == 0, toy.output()
    assert [record["NodeList"] != lost for _, record in jobs(toy)] == [True, True]
    assert " ".join(toy.result()) == "1 2 1 x complete complete 3 1 x complete complete complete"
    assert toy.is_clean()


def test_where_locks_are_local_another_host_waits_for_a_killed_runs_jobs_and_adopts_only_the_current(toy):
    toy.edit("# gpu_model: a100", "gpu_model: fake-80gb", "slurm/config.yaml")
    toy.edit("# slurm_partition: gpu", "slurm_partition: main", "slurm/config.yaml")
    with_local_locks(toy)
    with toy.held_at(["fit@a", "fit@b"], QUICK) as killed:
        os.killpg(killed.pid, signal.SIGKILL)
        toy.edit("rate_a: 2", "rate_a: 7")
        (free,) = {"1", "2", "3"} - {record["NodeList"][-1] for _, record in jobs(toy)}
        with on_node(free, toy).held_at([], f"{QUICK} --local-cores 2") as second:
            wait_until(
                lambda: "Waiting for fit@a" in toy.output() or toy.started() or second.poll() is not None
            )
            assert not toy.started()
    assert second.returncode == 0, toy.output()
    assert toy.started() == ["fit@a", "gather"]
    assert " ".join(toy.result()) == "1 7 1 x complete complete 3 1 x complete complete complete"
    assert [record["TresPerJob"][-15:] for _, record in jobs(toy)] == ["gpu:fake-80gb:1"] * 3
    assert toy.is_clean()


def test_where_locks_are_local_a_stage_that_another_host_wrote_into_is_not_recorded(toy):
    """The process that outlives its run is no job, so nobody can be asked whether it is still at work."""
    with_local_locks(toy)
    toy.edit(r"hold-\$name", "hold-$name-$(hostname)", "stage.sh")
    (toy.folder / "hold-prepare-node1").touch()
    (toy.folder / "hold-prepare-login").touch()
    with toy.held_at(["prepare"], "snakemake --cores 1 prepare"):
        toy.run(f"kill -9 {(toy.folder / '.dvc/tmp/lock@login').read_text()}")  # Snakemake alone
        with on_node(1, toy).held_at(["prepare"], "snakemake --cores 1 prepare") as second:
            (toy.folder / "hold-prepare-login").unlink()
            wait_until(lambda: "complete" in (toy.folder / "data/prepared").read_text())
    assert second.returncode != 0
    assert "A process on another host ran prepare at the same time" in toy.output()


@pytest.mark.parametrize("first", ["dvc repro fit@a", "snakemake --cores 2 fit@a"])
def test_a_command_on_another_host_is_refused_and_the_run_goes_on(cluster, tmp_path, first):
    toy = Toy(tmp_path, host=cluster).create(guarded=True)
    with on_node(1, toy).held_at(["fit@a"], first) as process:
        assert "Another run of snakemake or dvc" in on_node(2, toy).run("snakemake -n", succeeds=False)
        for command in ("dvc status", "dvc repro") if "dvc" in first else ():
            assert "Unable to acquire lock" in toy.run(command, succeeds=False)
    assert process.returncode == 0, toy.output()
    assert toy.started() == ["fit@a", "prepare"]
    assert "fit@a:" in (tmp_path / "dvc.lock").read_text()


def test_where_locks_are_local_dvc_status_on_another_host_does_not_end_a_run(cluster, tmp_path):
    with_local_locks(toy := Toy(tmp_path, host=cluster).create(guarded=True))
    with on_node(1, toy).held_at(["prepare"], "dvc repro prepare") as process:
        # Process ids start anew on each host, so the run's own might be in use on the other.
        assert "had been killed" in toy.run("unshare --pid --fork --mount-proc dvc status")
    assert process.returncode == 0, toy.output()


def test_a_users_defaults_for_squeue_hide_no_job(toy):
    toy.environment = ENVIRONMENT | {"SQUEUE_PARTITION": "other", "SQUEUE_ACCOUNT": "other"}
    toy.edit(
        "^echo complete",
        'case $name in fit*) echo "Warning: slow"; sleep 12 ;; esac; echo complete',
        "stage.sh",
    )
    output = toy.run(f"{SUBMIT} fit@a --latency-wait 2 --seconds-between-status-checks 1")
    assert "fit@a: Warning: slow" in output
    assert "fit@a:" in (toy.folder / "dvc.lock").read_text()

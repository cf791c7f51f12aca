"""What a busy cluster does to jobs, on mock Slurm commands, and the limits on the submitting host."""

import importlib
import os
import re

import mock_slurm
import pytest
from toy import ENVIRONMENT, SUBMIT, Toy, wait_until
from workflows import edited_yaml

from dlstm.lab.scheduler import resources
from dlstm.lab.scheduler.ticket import Task

QUICK = f"{SUBMIT} --slurm-init-seconds-before-status-checks 1 --seconds-between-status-checks 1"
# Each stage notes how many others run beside it.
CROWD = """\
stages:
  crowd:
    foreach: [a, b, c]
    do:
      cmd: touch in-${item}; sleep 0.5; ls in-* | wc -l >seen-${item}; rm in-${item}
      params: [device]
      outs: ["seen-${item}"]
      meta: {gpu: small}
"""


@pytest.fixture
def toy(tmp_path):
    return Toy(tmp_path, mock_slurm.environment(tmp_path / "bin")).create()


def submitted(toy, stage):
    return (toy.folder / f"submitted-{stage}").read_text()


def test_a_stage_asked_for_by_name_is_recorded_even_if_its_receipt_shows_late(toy):
    (toy.folder / "fate-fit@a").write_text("late-receipt")
    toy.environment |= {"SLURM_JOB_ID": "1"}  # Snakemake itself runs in a job
    with toy.held_at([], f"{QUICK} fit@a --set-resources fit@a:mem_mb=777") as process:
        wait_until(lambda: "Recording fit@a" in toy.output() or process.poll() is not None)
        toy.run("sleep 1")
        (toy.folder / "receipt-fit@a").rename(toy.folder / ".snakemake/dvc/receipts/fit@a")
    assert process.returncode == 0, toy.output()
    assert "fit@a:" in (toy.folder / "dvc.lock").read_text()
    assert "-t 5 --mem 777 " in submitted(toy, "fit@a")
    assert f"conf={os.devnull}" in submitted(toy, "fit@a")

    (toy.folder / "submitted-fit@a").unlink()
    (toy.folder / "models/a").unlink()
    assert "fit@a: restored from the cache" in toy.run(f"{QUICK} fit@a")
    assert not (toy.folder / "submitted-fit@a").exists()


def test_every_end_of_a_job_ends_the_wait_and_says_what_to_do(toy):
    fates = ["forgotten-after-finishing", "forgotten-after-timeout", "PREEMPTED", "TIMEOUT", "OUT_OF_MEMORY"]
    for name, fate in zip("abcde", fates, strict=True):
        (toy.folder / f"fate-fit@{name}").write_text(fate)
    toy.edit(r"\[a, b\]", "[a, b, c, d, e]", "dvc.yaml")
    toy.edit("rate_b: 3", "rate_b: 3\nrate_c: 4\nrate_d: {epochs: 100}\nrate_e: 6")
    (toy.folder / "input.txt").write_text("x" * 2_999_000)  # the jobs' data, which exists only in mid-run
    toy.environment |= {"UNANSWERED": "6"}  # a whole poll

    output = toy.run(f"{QUICK} --keep-going --latency-wait 1", succeeds=False)
    recorded = (toy.folder / "dvc.lock").read_text()
    assert [name for name in "abcde" if f"fit@{name}:" in recorded] == ["a"]
    assert "is no longer known to Slurm, and fit@b did not finish" in output
    assert "fit@b ran out of time, with runtime=5. Raise `meta.job.runtime`" in output
    assert "ended as 'PREEMPTED', and fit@c did not finish" in output
    assert "Slurm does not answer" in output
    assert "fit@c ran out" not in output
    assert "fit@d ran out of time, with runtime=10." in output
    assert "fit@e ran out of memory, with mem_mb=150. Raise `meta.job.mem_mb`" in output
    assert "-t 10 --mem 150 " in submitted(toy, "fit@d")


@pytest.mark.parametrize(
    ("request_", "device", "expected"),
    [
        ("gpu: 1\n  gpu_model: a100-80gb", "auto", ["--gpus=a100-80gb:1"]),
        ("gpu: 0\n  gpu_model: a100\n  gres: gpu:2", "auto", ["--gres=gpu:2"]),
        ("gpu: 1", "cpu", []),
    ],
)
def test_only_a_job_that_can_use_a_gpu_asks_for_one(toy, request_, device, expected):
    with edited_yaml(toy.folder / "dvc.yaml") as dag:
        job = {"mem_mb": 100, "runtime": 5}
        dag["stages"] = {
            name: {"cmd": f"touch {name}.txt", "outs": [f"{name}.txt"], "meta": meta}
            for name, meta in {"can": {"gpu": "small", "job": job}, "cannot": {"job": job}}.items()
        }
    toy.edit("gpu: 1", request_, "slurm/config.yaml")
    toy.edit(r"\Z", f"device: {device}\n")
    toy.run(QUICK)
    assert [re.findall(r"--g(?:pus|res)\S+", submitted(toy, name)) for name in ("can", "cannot")] == [
        expected,
        [],
    ]


@pytest.mark.parametrize(
    ("device", "command"), [("cpu", f"{QUICK} --local-cores 1"), ("cuda", "snakemake --cores 8")]
)
def test_stages_take_turns_on_one_local_core_and_on_the_gpu(toy, device, command):
    (toy.folder / "dvc.yaml").write_text(CROWD)
    (toy.folder / "params.yaml").write_text(f"device: {device}\n")
    toy.run(command)
    assert [(toy.folder / f"seen-{name}").read_text().strip() for name in "abc"] == ["1", "1", "1"]


@pytest.mark.parametrize(
    ("device", "gpus", "in_gpu_job", "expected"),
    [
        ("cpu", 1, True, []),
        ("cuda", 1, False, ["stanza", "small", "large"]),
        ("auto", 0, False, []),
        ("auto", 1, False, ["large"]),
        ("auto", 1, True, ["stanza", "small", "large"]),
    ],
)
def test_only_stages_that_would_open_the_gpu_wait_for_it(
    tmp_path, monkeypatch, device, gpus, in_gpu_job, expected
):
    (tmp_path / "torch.py").write_text(f"class cuda:\n    device_count = lambda: {gpus}\n")
    monkeypatch.chdir(tmp_path)
    job = {"SLURM_JOB_ID": "1", "CUDA_VISIBLE_DEVICES": "0"} if in_gpu_job else {}
    monkeypatch.setattr(os, "environ", {"PATH": ENVIRONMENT["PATH"], **job})
    importlib.reload(resources)  # it remembers whether this host has a GPU
    found = []
    for name, use in {
        "none": None,
        "spacy": "parser",
        "stanza": "parser",
        "small": "small",
        "large": "large",
    }.items():
        (tmp_path / "params.yaml").write_text(f"device: {device}\nparse: {{backend: {name}}}\n")
        found += [name] * resources.opens_gpu(use)
    assert found == expected


@pytest.mark.parametrize(
    ("megabytes", "epochs", "expected"), [(4, 70, (4000, 60)), (4, 700, (4000, 280)), (120, 70, (6000, 840))]
)
def test_limits_follow_the_data_and_the_epochs_above_their_floor(
    tmp_path, monkeypatch, megabytes, epochs, expected
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "params.yaml").write_text(f"seeds: [1, 2, 3]\ntuned: {{training: {{epochs: {epochs}}}}}\n")
    for name in ("data", "models"):
        (tmp_path / name).touch()
        os.truncate(name, megabytes * 10**6)
    task = Task("train", [], ".", ["data", "models"], {"params.yaml": ["tuned"]}, [])
    limits = resources.job_resources(task, {"mem_mb": 4000, "runtime": 60, "qos": "long"})
    assert limits == {"mem_mb": expected[0], "runtime": expected[1], "qos": "long"}


def test_nodes_with_different_processors_keep_their_compiled_code_apart(tmp_path):
    (tmp_path / "kernel.py").write_text(
        "from dlstm.learning.compiled.jit import compiled\n"
        "def double(x):\n    return 2 * x\n"
        "print(compiled(double)(21))\n"
    )
    for processor in ({}, {"NUMBA_CPU_NAME": "generic"}):
        assert Toy(tmp_path, ENVIRONMENT | processor).run("python kernel.py") == "42\n"
    assert len({index.parent for index in tmp_path.rglob("*.nbi")}) == 2

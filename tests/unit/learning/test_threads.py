"""The number of threads under a CPU quota. The files are as the kernel's documentation of cgroups gives them."""

import os

import pytest

from dlstm.support import device

FIRST_VERSION = "5:cpuset:/\n4:cpu,cpuacct:/docker/1f\n0::/\n"


@pytest.mark.parametrize(
    ("groups", "files", "expected"),
    [
        ("0::/\n", {"cpu.max": "200000 100000"}, 2),
        ("0::/\n", {"cpu.max": "50000 100000"}, 1),
        ("0::/\n", {"cpu.max": "max 100000"}, 16),
        ("0::/\n", {"cpu.max": "6400000 100000"}, 16),
        ("0::/jobs/7\n", {"jobs/cpu.max": "250000 100000", "jobs/7/cpu.max": "max 100000"}, 3),
        (
            FIRST_VERSION,
            {"cpu,cpuacct/cpu.cfs_quota_us": "400000", "cpu,cpuacct/cpu.cfs_period_us": "100000"},
            4,
        ),
        (
            FIRST_VERSION,
            {"cpu,cpuacct/cpu.cfs_quota_us": "-1", "cpu,cpuacct/cpu.cfs_period_us": "100000"},
            16,
        ),
        (None, {}, 16),
    ],
)
def test_threads_keep_to_a_cpu_quota_unless_their_number_is_given(
    groups, files, expected, tmp_path, monkeypatch
):
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    if groups:
        (tmp_path / "own").write_text(groups)
    monkeypatch.setattr(device, "CGROUPS", tmp_path, raising=False)
    monkeypatch.setattr(device, "OWN_CGROUPS", tmp_path / "own", raising=False)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(16)), raising=False)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    assert device.threads() == expected
    monkeypatch.setenv("OMP_NUM_THREADS", "5")
    assert device.threads() == 5

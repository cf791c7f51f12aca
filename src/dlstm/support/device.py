"""Choose between the CPU and CUDA, and say why."""

import logging
import math
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from dlstm.support.errors import DlstmError

DRIVER = Path("/dev/nvidiactl")
CGROUPS, OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")

log = logging.getLogger(__name__)
FULL = "out of memory|ALLOC_FAILED"
IN_USE = re.compile(f"{FULL}|busy or unavailable")
OLD_DRIVER = re.compile("driver on your system is too old|driver version is insufficient")


def choose_device(requested: str) -> str:
    """`auto` is CUDA where torch can compute on it. A named device that is unusable is an error.

    So is a GPU that is full or taken, even under `auto`: results must not depend on who else is at work.
    """
    if requested == "cpu":
        return "cpu"
    device = "cuda" if requested == "auto" else requested
    problem = _why_unusable(device)
    if problem is None:
        log.info("Using %s", device)
        return device
    if IN_USE.search(problem):
        raise DlstmError(
            f"The GPU is full or in use ({problem}). `nvidia-smi` shows by whom. Wait for it, name another in "
            "CUDA_VISIBLE_DEVICES, or choose the device `cpu`."
        )
    advice = "For another build of torch, see docs/install.md."
    if OLD_DRIVER.search(problem):
        advice = (
            "The NVIDIA driver is too old for this build of torch: CUDA 13 needs driver 580 or later. Update it, or "
            "take a build for CUDA 12 with: DLSTM_TORCH=cu126 ./run setup"
        )
    if requested != "auto":
        raise DlstmError(
            f"The device {requested!r} cannot be used: {problem}. Choose `auto` or `cpu`. {advice}"
        )
    if _was_given_a_gpu() or ("CUDA_VISIBLE_DEVICES" not in os.environ and DRIVER.exists()):
        log.warning("This machine has a GPU that torch cannot use (%s). Using the CPU. %s", problem, advice)
    else:
        log.info("Using the CPU, since there is no GPU")
    return "cpu"


def small_network_device(requested: str) -> str:
    """Only the CPU gives the recorded bytes, so `auto` takes a GPU only in a cluster job that was given one."""
    is_gpu_job = "SLURM_JOB_ID" in os.environ and _was_given_a_gpu()
    return "cpu" if requested == "auto" and not is_gpu_job else choose_device(requested)


def _was_given_a_gpu() -> bool:
    return os.environ.get("CUDA_VISIBLE_DEVICES") not in (None, "", "-1", "NoDevFiles")


def _why_unusable(device: str) -> str | None:
    try:
        import torch

        # A real computation: a GPU can be visible and still too old or too new for this build.
        (torch.ones(1, device=device) + 1).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        return str(error).strip().partition("\n")[0]
    return None


def threads() -> int:
    """As many as OMP_NUM_THREADS says, which NumPy obeys too; or else one for each core that we may use."""
    if (given := os.environ.get("OMP_NUM_THREADS", "")).isdigit() and int(given):
        return int(given)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([cores, *_quotas()])


def _quotas() -> Iterator[int]:
    """In cores, of our control group and those above it. `docker --cpus` sets one, and leaves all cores visible."""
    for line in OWN_CGROUPS.read_text().splitlines() if OWN_CGROUPS.is_file() else ():
        _, controllers, name = line.split(":", 2)
        if controllers and "cpu" not in controllers.split(","):
            continue
        # Only the first version of control groups names its controllers.
        files = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
        group = Path(name.lstrip("/"))
        for folder in (CGROUPS / controllers / own for own in (group, *group.parents)):
            with suppress(OSError):  # a container sees its own group as the root
                quota, period = " ".join((folder / file).read_text() for file in files).split()
                if quota.isdigit():  # none is "max" or -1
                    yield math.ceil(int(quota) / int(period))

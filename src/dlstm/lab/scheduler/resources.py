"""What a stage needs: memory and time as a cluster job, and whether it opens this host's GPU."""

import functools
import math
import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dlstm.lab import paths
from dlstm.lab.scheduler.ticket import Task, files_in, param_values
from dlstm.support.errors import DlstmError
from dlstm.support.records import read_json

# For each MB of data. The D-LSTM's slowest trainer, torch on one core, takes 0.6 s for an epoch of one seed.
SECONDS_PER_EPOCH = 2
MEMORY_MB = 50

GPU_USES = ("large", "small", "parser")


def job_resources(task: Task, floor: Mapping[str, int | str]) -> dict[str, int | str]:
    """`meta.job`, raised to suit the data and the epochs. The stage's inputs must exist by now."""
    data = [dep for dep in task.deps if "models" not in Path(dep).parts]
    megabytes = sum(file.stat().st_size for file in files_in(data)) / 1e6
    recipes = {dep: read_json(Path(dep)) for dep in task.deps if Path(dep).parent == paths.RECIPES}
    epochs = _epochs(_params(task) | recipes, "") or 1
    # Seeds run inside a stage, which may know of them only through the models that it starts from.
    (seeds,) = param_values(paths.PARAMS, ["seeds"]) if task.params else [None]
    passes = epochs * (len(seeds) if isinstance(seeds, list) else 1)
    needs = {"mem_mb": megabytes * MEMORY_MB, "runtime": megabytes * passes * SECONDS_PER_EPOCH / 60}
    return {
        name: max(least, math.ceil(needs.get(name, 0))) if isinstance(least, int) else least
        for name, least in floor.items()
    }


def can_use_gpu(use: str | None) -> bool:
    """Whether a stage with this `meta.gpu` would take one that it is given. This follows dlstm.support.device."""
    if use is None:
        return False
    if use not in GPU_USES:
        raise DlstmError(f"A stage has `gpu: {use}` in its meta. Write one of {', '.join(GPU_USES)}.")
    device, parser = param_values(paths.PARAMS, ["device", "parse.backend"])
    return device != "cpu" and (use != "parser" or parser == "stanza")


def opens_gpu(use: str | None) -> bool:
    """Whether it would open one if it ran on this host."""
    if not can_use_gpu(use):
        return False
    (device,) = param_values(paths.PARAMS, ["device"])
    if device not in ("auto", None):
        return True
    is_gpu_job = "SLURM_JOB_ID" in os.environ and "CUDA_VISIBLE_DEVICES" in os.environ
    return (is_gpu_job or use == "large") and _host_has_gpu()


@functools.cache
def _host_has_gpu() -> bool:
    """Asked in a process of its own, so that Snakemake holds neither torch nor the GPU."""
    probe = [sys.executable, "-c", "import torch; print(torch.cuda.device_count())"]
    answer = subprocess.run(probe, capture_output=True, text=True)
    if answer.returncode:
        raise DlstmError(
            f"torch could not count this host's GPUs:\n{answer.stderr.strip()}\n"
            "Mend its installation, or set `device: cpu` in params.yaml."
        )
    return answer.stdout.split()[-1] != "0"


def _params(task: Task) -> dict[str, Any]:
    """Those that the stage names one by one."""
    return {
        key: value
        for file, keys in task.params.items()
        if keys
        for key, value in zip(keys, param_values(Path(file), keys), strict=True)
    }


def _epochs(value: object, key: str) -> int:
    if isinstance(value, dict):
        return sum(_epochs(inner, str(name)) for name, inner in value.items())
    return value if key.endswith("epochs") and isinstance(value, int) else 0

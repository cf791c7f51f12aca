"""Every correction to Snakemake's two Slurm plugins. They are made here, since users keep their own profiles."""

import os
import re
import shlex
import subprocess
import time
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import Any

from dlstm.lab.scheduler.writers import STATE
from dlstm.support.files import atomic

SRUN = STATE / "bin/srun"
SRUN_SCRIPT = """\
#!/bin/sh
# First on a job's PATH: the job step plugin drops SLURM_CONF before it calls srun.
export SLURM_CONF="$DLSTM_SLURM_CONF" PATH="${PATH#*:}"
exec srun "$@"
"""
# How a job's state or its log says that it was killed for a limit. The log outlasts Slurm's memory of the job.
LIMITS = {
    "runtime": ("time", "'TIMEOUT'|DUE TO TIME LIMIT"),
    "mem_mb": ("memory", "'OUT_OF_MEMORY'|oom[-_]kill|[Ee]xceeded (job |step )?memory limit"),
}
ENDED = {
    "COMPLETED",
    "FAILED",
    "CANCELLED",
    "PREEMPTED",
    "TIMEOUT",
    "OUT_OF_MEMORY",
    "NODE_FAIL",
    "BOOT_FAIL",
    "DEADLINE",
}
SECONDS_FOR_SQUEUE = 60
SECONDS_BETWEEN_LOOKS = 5  # for the receipt of a job that has ended


def keep_configuration_in_job() -> None:
    if configuration := os.environ.get("SLURM_CONF"):
        os.environ["DLSTM_SLURM_CONF"] = configuration
        os.environ["PATH"] = f"{SRUN.parent.absolute()}{os.pathsep}{os.environ['PATH']}"


def correct_executor(has_receipt: Callable[[str], bool], latency: int) -> None:
    """On the submitting host, before Snakemake makes its executor."""
    import snakemake_executor_plugin_slurm

    # They set defaults for squeue, such as a partition, and would hide jobs from the plugin's poll and from ours.
    for name in [name for name in os.environ if name.startswith("SQUEUE_")]:
        del os.environ[name]

    plugin: Any = snakemake_executor_plugin_slurm
    leave_allocation = plugin.delete_slurm_environment
    ended_at: dict[str, float] = {}
    reported: set[str] = set()
    check_jobs = plugin.Executor.check_active_jobs
    report_success, report_error = plugin.Executor.report_job_success, plugin.Executor.report_job_error

    async def check_active_jobs(executor: Any, jobs: list[Any]) -> AsyncIterator[Any]:
        """The plugin waits for ever on a job that is forgotten or preempted, and on all if one poll fails."""
        reported.clear()
        async for _ in check_jobs(executor, jobs):
            pass
        waiting = [job for job in jobs if job.external_jobid not in reported]
        states = _states(executor) if waiting else None
        for job in waiting:
            number, stage = job.external_jobid, job.job.params.stage
            if states is None or (number in states and states[number] not in ENDED):
                ended_at.pop(number, None)
                yield job
            elif has_receipt(stage):
                executor.report_job_success(job)
            elif time.monotonic() < ended_at.setdefault(number, time.monotonic()) + latency:
                executor.next_seconds_between_status_checks = min(latency, SECONDS_BETWEEN_LOOKS)
                yield job
            else:
                fate = f"ended as '{states[number]}'" if number in states else "is no longer known to Slurm"
                executor.report_job_error(
                    job,
                    msg=f"Job {number} {fate}, and {stage} did not finish. "
                    "Run again, or add `--retries 1` to resubmit such jobs. ",
                    aux_logs=[str(job.aux["slurm_logfile"])],
                )

    def report_job_success(executor: Any, job: Any) -> None:
        reported.add(job.external_jobid)
        report_success(executor, job)

    def report_job_error(executor: Any, job: Any, msg: str | None = None, **details: Any) -> None:
        reported.add(job.external_jobid)
        report_error(executor, job, (msg or "") + _advice(job, msg or ""), **details)

    def delete_slurm_environment() -> None:
        """Called if Snakemake itself runs in a job."""
        kept = {name: value for name, value in os.environ.items() if name == "SLURM_CONF"}
        leave_allocation()
        os.environ.update(kept)

    for method in (check_active_jobs, report_job_success, report_job_error):
        setattr(plugin.Executor, method.__name__, method)
    plugin.delete_slurm_environment, plugin.set_gres_string = delete_slurm_environment, _gres_options
    with atomic(SRUN) as partial:
        partial.write_text(SRUN_SCRIPT)
        partial.chmod(0o755)


def _gres_options(job: Any) -> str:
    """The plugin refuses a model such as a100-80gb, and with `gpu: 0` asks for none of that model, which fails."""
    resources = job.resources
    gres = [name for name in str(resources.get("gres") or "").split(",") if name]
    gres = [name for name in gres if job.params.can_use_gpu or name.partition(":")[0] != "gpu"]
    model = resources.get("gpu_model")
    count = int(resources.get("gpu", 1 if model else 0) or 0)
    options = [f"--gres={','.join(gres)}"] * bool(gres)
    options += [f"--gpus={model}:{count}" if model else f"--gpus={count}"] * bool(count)
    return f" {shlex.join(options)}"


def _states(executor: Any) -> dict[str, str] | None:
    """Of each job of this run that Slurm knows. None if it does not answer, which says nothing of the jobs."""
    command = ["squeue", "--all", "--array", "--states=all", "--noheader", "--format=%i|%T"]
    command += ["--name", executor.run_uuid]
    clusters = ",".join(executor._submitted_job_clusters)
    try:
        listings = [
            subprocess.check_output(
                command + scope, text=True, stderr=subprocess.STDOUT, timeout=SECONDS_FOR_SQUEUE
            )
            for scope in ([[], ["--clusters", clusters]] if clusters else [[]])
        ]
    except subprocess.SubprocessError as error:
        executor.logger.warning(f"Slurm does not answer, so the run goes on waiting for its jobs: {error}")
        return None
    return dict(re.findall(r"^(\S+)\|(\w+)", "\n".join(listings), re.M))


def _advice(job: Any, message: str) -> str:
    log: Path | None = (job.aux or {}).get("slurm_logfile")
    evidence = message + (log.read_text(errors="replace") if log and log.is_file() else "")
    for setting, (limit, signs) in LIMITS.items():
        if re.search(signs, evidence):
            stage, had = job.job.params.stage, job.job.resources.get(setting)
            return (
                f"\n{stage} ran out of {limit}, with {setting}={had}. Raise `meta.job.{setting}` of that stage "
                f"above this in its dvc.yaml, or run with `--set-resources {stage}:{setting}=N`.\n"
            )
    return ""

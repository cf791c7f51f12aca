"""One run of Snakemake: plan the stale stages, then skip, restore or run and record each."""

import atexit
import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeVar

from snakemake.logging import logger
from snakemake_interface_common.exceptions import WorkflowError

from dlstm.lab import paths
from dlstm.lab.keys.writing import CHANGED
from dlstm.lab.params import load_params
from dlstm.lab.scheduler.dvc_project import DvcProject
from dlstm.lab.scheduler.plan import MARKERS, Plan, Request, Step, named_groups, stages_of, with_upstream
from dlstm.lab.scheduler.resources import can_use_gpu, job_resources, opens_gpu
from dlstm.lab.scheduler.slurm import correct_executor
from dlstm.lab.scheduler.snapshot import Snapshot
from dlstm.lab.scheduler.ticket import (
    StageFailedError,
    Ticket,
    comes_true,
    log_path,
    logged,
)
from dlstm.lab.scheduler.writers import STATE, no_other_writer
from dlstm.support.errors import CorpusUnavailableError, DlstmError
from dlstm.support.files import remove, write_text
from dlstm.support.messages import WARNING

# Writing dvc.lock takes a second or more. Until then a finished stage is safe in DVC's run cache.
SECONDS_BETWEEN_LOCK_WRITES = 120

T = TypeVar("T")


@contextmanager
def _as_workflow_error() -> Iterator[None]:
    try:
        yield
    except DlstmError as error:
        raise WorkflowError(str(error)) from None


class Session:
    def __init__(self, request: Request) -> None:
        self.request = request
        if paths.SCRIPTS.is_dir():  # the stages that params.yaml is written for
            load_params()
        opened_at = time.time_ns()
        self._dvc_thread = ThreadPoolExecutor(1)
        self._project = self._call(DvcProject, logger.warning)
        self._nodes = self._project.nodes
        self._pending: dict[str, Ticket] = {}
        self._written_at = time.monotonic()
        self._lacks_a_corpus = False

        self._targets = {name: stages_of(name, self._nodes) for name in [*request.targets, *request.forced]}
        self._wanted = wanted = with_upstream(
            (stage for stages in self._targets.values() for stage in stages), self._nodes
        )
        self._forced = set(
            wanted if request.force_all else (s for name in request.forced for s in self._targets[name])
        )
        self._snapshot, self._following = self._take_snapshot(), threading.Lock()
        # DVC read the definitions before the snapshot was taken.
        self._unsettled = {
            file for file in self._project.definitions if self._snapshot.files.get(file, [0])[-1] > opened_at
        }
        stale = self._settle_keys(wanted)
        self.plan = self._make_plan(wanted, stale | self._discard_damage(wanted))
        self._unsettled.update(step.name for step in self.plan.steps)
        if not request.look_only:
            remove(MARKERS)
            remove(STATE / "tickets")  # voids the jobs that a killed run left in the queue
            self.plan.save()
            atexit.register(self._project.write_locks)
        if not self.plan.steps:
            self.save_snapshot()
        if request.submits and request.executor == "slurm":
            correct_executor(self._has_receipt, request.latency)

    def aliases(self) -> dict[str, list[str]]:
        """Each name that can be asked for and is not a step itself, with the markers that it waits for."""
        steps = {step.name for step in self.plan.steps}
        return {
            name: [self.plan.marker(stage) for stage in stages if stage in steps]
            for name, stages in (named_groups(self._nodes) | self._targets).items()
            if name not in steps
        }

    def is_pending(self, stage: str) -> bool:
        return stage in self._pending

    def resources(self, step: Step) -> dict[str, Callable[..., int | str]]:
        """As functions, which Snakemake calls once the job's inputs exist."""

        def resource(name: str) -> Callable[..., int | str]:
            return lambda wildcards: job_resources(self._nodes[step.name].task, step.job)[name]

        return {name: resource(name) for name in step.job}

    @_as_workflow_error()
    def begin(self, stage: str) -> None:
        """Settle the stage without running it if possible. If not, leave it pending with a ticket."""
        if stage in self._pending:  # a retry
            return
        forced = stage in self._forced
        with no_other_writer(stage):
            if not forced and not self._call(self._project.is_stale, stage):
                logger.info(f"{stage}: its inputs came out unchanged, nothing to do")
                self._unsettled.discard(stage)
                return
            task = self._nodes[stage].task
            ticket = Ticket(task, task.fingerprint())
            if not forced and ticket.is_fulfilled():
                logger.info(f"{stage}: finished by an earlier run")
                self._record(ticket)
            elif not forced and self._call(self._project.restore, stage):
                logger.info(f"{stage}: restored from the cache")
                write_text(log_path(stage), "Restored from the cache.\n")
                self._record(ticket)
            else:
                ticket.receipt.unlink(missing_ok=True)
                ticket.save()
                self._pending[stage] = ticket
                if self.request.submits and "job" in self._nodes[stage].meta:
                    # If this run is killed, the next one must not restore the job's inputs under its feet.
                    self._project.write_locks()

    @_as_workflow_error()
    def finish(self, stage: str, latency: int = 0) -> None:
        if ticket := self._pending.get(stage):
            if not comes_true(ticket.is_fulfilled, latency):
                slow = (
                    f", or this host does not see them after {latency} s (raise `latency-wait` in "
                    "slurm/config.yaml for that)"
                )
                raise DlstmError(
                    f"The outputs of {stage} changed after it ran{slow if latency else ''}, "
                    "so they are not recorded. Run again."
                )
            self._record(ticket)
            for warning in logged(stage, WARNING):
                logger.warning(f"{stage}: {warning}")

    @_as_workflow_error()
    def run_here(self, stage: str, threads: int) -> None:
        self.begin(stage)
        if ticket := self._pending.get(stage):
            try:
                ticket.execute(threads)
            except StageFailedError as error:
                self._lacks_a_corpus |= error.exit_status == CorpusUnavailableError.exit_status
                raise
            self.finish(stage)

    def on_error(self) -> None:
        """Snakemake ends every failed run with status 1. A corpus that cannot be had gets its own."""
        if self._lacks_a_corpus:
            sys.exit(CorpusUnavailableError.exit_status)

    def save_snapshot(self) -> None:
        """If nothing is left to do, as there may be after `--until`."""
        if self._unsettled or any(map(self._project.runs_every_time, self._wanted)):
            return
        self._project.write_locks()
        self._snapshot.follow(self._project.locks)
        self._snapshot.save()

    def _take_snapshot(self) -> Snapshot:
        tasks, project = [self._nodes[name].task for name in self._wanted], self._project
        places = (place for task in tasks for place in (*task.deps, *task.params, *task.outs))
        return Snapshot.take(
            self.request.targets,
            [*project.definitions, *project.locks, str(paths.PYTHON), *places],
            project.cache,
        )

    def _settled(self, stage: str) -> None:
        with self._following:
            self._snapshot.follow(self._nodes[stage].task.outs)
            self._unsettled.discard(stage)

    def _has_receipt(self, stage: str) -> bool:
        return comes_true(self._pending[stage].is_fulfilled, seconds=0)

    def _settle_keys(self, wanted: list[str]) -> set[str]:
        """Run each `before_planning` stage, and return the stages that are stale after that.

        Every stage waits for the keys. Planned like the others, any edit would put them all in the plan.
        """
        # Every stage is checked, wanted or not: that is also how a running `dvc repro` is noticed.
        stale = self._stale()
        for name in (name for name in wanted if self._nodes[name].meta.get("before_planning")):
            task = self._nodes[name].task
            # Its outputs are not cleared first: jobs that outlived a killed run may be reading them.
            before, ticket = task.contents(), Ticket(replace(task, outs=[]), task.fingerprint())
            ticket.receipt.unlink(missing_ok=True)
            ticket.execute(threads=1)
            for line in logged(name, CHANGED):
                logger.info(line)
            self._forced.discard(name)
            self._settled(name)
            if name in stale or task.contents() != before:
                self._record(ticket)
                self._project.write_locks()
                stale = self._stale()
        return stale

    def _discard_damage(self, wanted: list[str]) -> set[str]:
        """Returns the stages with a damaged output, as `dvc repro` may restore. Those that read one are forced."""
        damage = self._call(self._project.damage, wanted)
        for name, files in damage.items():
            logger.warning(
                f"Damaged: {', '.join(files)}. {name} and the stages that read it are to be redone."
            )
        readers = [name for name, node in self._nodes.items() if damage.keys() & node.upstream]
        self._forced.update(readers)
        if not self.request.look_only:
            for reader in readers:  # first: the damaged files are the only sign that these are wrong
                self._call(self._project.forget, reader)
            self._call(self._project.discard, damage)
        return set(damage)

    def _stale(self) -> set[str]:
        return {name for name in self._nodes if self._call(self._project.is_stale, name)}

    def _make_plan(self, wanted: list[str], stale: set[str]) -> Plan:
        chain_lengths = dict.fromkeys(wanted, 0)  # the longest chain of stages that wait for each
        for name in reversed(wanted):
            for parent in self._nodes[name].upstream:
                chain_lengths[parent] = max(chain_lengths[parent], chain_lengths[name] + 1)
        steps: dict[str, Step] = {}
        for name in wanted:
            node = self._nodes[name]
            upstream = [parent for parent in node.upstream if parent in steps]
            if name in self._forced or name in stale or upstream:
                reason = (
                    "forced" if name in self._forced else "stale" if name in stale else "if its inputs change"
                )
                job = dict(node.meta.get("job", {})) if self.request.submits else {}
                if job and not can_use_gpu(node.meta.get("gpu")):
                    job.setdefault("gpu", 0)  # in place of the profile's default
                threads = node.meta.get("threads", 1)
                if self.request.submits and not job:
                    threads = min(threads, self.request.local_cores)
                gpu = not job and not self.request.look_only and opens_gpu(node.meta.get("gpu"))
                steps[name] = Step(name, reason, upstream, threads, chain_lengths[name], job, gpu)
        return Plan(uuid.uuid4().hex[:8], list(steps.values()), self.request.latency)

    def _record(self, ticket: Ticket) -> None:
        self._call(self._project.record, ticket.task.name, ticket.refuse_if_inputs_changed)
        self._settled(ticket.task.name)
        ticket.file.unlink(missing_ok=True)  # or a job that a killed run left in the queue would start afresh
        ticket.receipt.unlink(missing_ok=True)
        if time.monotonic() - self._written_at > SECONDS_BETWEEN_LOCK_WRITES:
            self._written_at = time.monotonic()
            self._project.write_locks()

    def _call(self, function: Callable[..., T], *arguments: Any) -> T:
        return self._dvc_thread.submit(function, *arguments).result()

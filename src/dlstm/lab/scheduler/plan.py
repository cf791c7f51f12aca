"""What the user asked Snakemake for, and the stages that the run may have to do for it."""

import contextlib
import difflib
import io
import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from dlstm.lab.scheduler.ticket import Node, log_path
from dlstm.lab.scheduler.writers import STATE
from dlstm.support.errors import DlstmError
from dlstm.support.records import read_json, write_json

PLAN_FILE = STATE / "plan.json"
MARKERS = STATE / "markers"

LISTING_FLAGS = (
    "dag",
    "rulegraph",
    "filegraph",
    "d3dag",
    "list_rules",
    "list_target_rules",
    "summary",
    "lint",
)


@dataclass(frozen=True)
class Step:
    name: str
    reason: str
    upstream: list[str]  # only those that are steps too
    threads: int
    priority: int
    job: dict[str, int | str]  # cluster resources; empty for a stage that runs on this host
    opens_gpu: bool  # of this host

    @property
    def log(self) -> str:
        return str(log_path(self.name))

    @property
    def job_rule(self) -> str:
        """The stage's own name is for the rule that records it, so that asking for that name does all."""
        return f"job-{self.name}"

    @property
    def message(self) -> str:
        return f"{self.name} ({self.reason}), log: {self.log}"


@dataclass(frozen=True)
class Plan:
    run_id: str
    steps: list[Step]
    latency: int  # seconds for a shared file system to show another node's files

    @property
    def local_steps(self) -> list[Step]:
        return [step for step in self.steps if not step.job]

    @property
    def cluster_steps(self) -> list[Step]:
        return [step for step in self.steps if step.job]

    def marker(self, stage: str, state: str = "done") -> str:
        return str(MARKERS / self.run_id / f"{stage}.{state}")

    def upstream_markers(self, step: Step) -> list[str]:
        return [self.marker(stage) for stage in step.upstream]

    def pass_overrides_to_jobs(self, settings: Any) -> None:
        """What `--set-resources` and `--set-threads` say of a stage is meant for its job."""
        jobs = {step.name: step.job_rule for step in self.cluster_steps}
        for kind in ("overwrite_resources", "overwrite_threads"):
            setattr(
                settings,
                kind,
                {jobs.get(name, name): value for name, value in getattr(settings, kind).items()},
            )

    def save(self) -> None:
        write_json(PLAN_FILE, asdict(self))

    @classmethod
    def load(cls) -> "Plan":
        fields = read_json(PLAN_FILE)
        return cls(fields["run_id"], [Step(**step) for step in fields["steps"]], fields["latency"])


@dataclass(frozen=True)
class Request:
    targets: list[str]
    forced: list[str]
    force_all: bool
    lists_rules: bool
    look_only: bool
    executor: str
    latency: int
    local_cores: int  # for the stages that are not jobs, when others are

    @classmethod
    def from_command_line(cls) -> "Request":
        """Snakemake reads the Snakefile before it tells it any of this, so parse the arguments again."""
        from snakemake.cli import parse_args
        from snakemake.utils import available_cpu_count

        with contextlib.redirect_stderr(io.StringIO()):  # it would announce the profiles a second time
            _, arguments = parse_args(sys.argv[1:])
        if arguments.config or arguments.configfile:
            raise DlstmError(
                "--config and --configfile would change nothing, since all settings come from params.yaml. Edit that "
                "file, or try settings side by side under its key `variants` (docs/experiments.md)."
            )
        targets = list(arguments.targets or []) or ["all"]
        if (local_cores := arguments.local_cores) is None:
            local_cores = min(arguments.cores or sys.maxsize, available_cpu_count())
        elif local_cores < 1:
            raise DlstmError(
                f"--local-cores is {local_cores}, but some stages run on this host. Give 1 or more."
            )
        lists_rules = any(getattr(arguments, flag, None) for flag in LISTING_FLAGS)
        return cls(
            targets=targets,
            forced=[*(arguments.forcerun or []), *(targets if arguments.force else [])],
            force_all=arguments.forceall,
            lists_rules=lists_rules,
            look_only=lists_rules or arguments.dryrun or arguments.executor == "dryrun",
            executor=arguments.executor or "local",
            latency=arguments.latency_wait,
            local_cores=local_cores,
        )

    @property
    def submits(self) -> bool:
        return self.executor not in ("local", "touch") and not self.look_only


def named_groups(nodes: Mapping[str, Node]) -> dict[str, list[str]]:
    """`all`, each folder of opt-in stages, each foreach or matrix group, and each stage.

    `all` is the main dvc.yaml, less any `on_demand` stage whose outputs none of the others reads.
    """
    groups: dict[str, list[str]] = {"all": []}
    for name, node in nodes.items():
        whole = [] if node.meta.get("on_demand") else ["all" if node.folder == "." else node.folder]
        for group in dict.fromkeys([*whole, name.partition("@")[0], name]):
            groups.setdefault(group, []).append(name)
    return groups


def stages_of(target: str, nodes: Mapping[str, Node]) -> list[str]:
    """The stages that a name stands for, or that write a file or into a folder."""
    groups = named_groups(nodes)
    if target in groups:
        return groups[target]
    path = Path(os.path.relpath(target))
    writers = [
        name
        for name, node in nodes.items()
        if any(path.is_relative_to(out) or Path(out).is_relative_to(path) for out in node.task.outs)
    ]
    if not writers:
        close = difflib.get_close_matches(target, groups, 3)
        hint = f" Did you mean {' or '.join(close)}?" if close else ""
        raise DlstmError(
            f"{target} is neither a stage nor an output of one.{hint} `dvc stage list` shows them."
        )
    return writers


def with_upstream(stages: Iterable[str], nodes: Mapping[str, Node]) -> list[str]:
    """In the order of `nodes`, which puts each stage after its upstream."""
    wanted = set(stages)
    for name in reversed(list(nodes)):
        if name in wanted:
            wanted.update(nodes[name].upstream)
    return [name for name in nodes if name in wanted]

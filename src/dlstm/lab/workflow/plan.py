"""The stages that one run may have to do, as the Snakefile sees them."""

from dataclasses import asdict, dataclass
from typing import Any

from dlstm.lab.workflow.ticket import STATE, log_path
from dlstm.support.records import read_json, write_json

PLAN_FILE = STATE / "plan.json"
MARKERS = STATE / "markers"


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

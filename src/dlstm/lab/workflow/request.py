"""What the user asked Snakemake for, in terms of stages."""

import contextlib
import difflib
import io
import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from dlstm.lab.workflow.dvc_project import Node
from dlstm.support.errors import DlstmError

LOOK_ONLY_FLAGS = (
    "dryrun",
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
class Request:
    targets: list[str]
    forced: list[str]
    force_all: bool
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
        targets = list(arguments.targets or []) or ["all"]
        if (local_cores := arguments.local_cores) is None:
            local_cores = min(arguments.cores or sys.maxsize, available_cpu_count())
        elif local_cores < 1:
            raise DlstmError(
                f"--local-cores is {local_cores}, but some stages run on this host. Give 1 or more."
            )
        return cls(
            targets=targets,
            forced=[*(arguments.forcerun or []), *(targets if arguments.force else [])],
            force_all=arguments.forceall,
            look_only=arguments.executor == "dryrun"
            or any(getattr(arguments, flag, None) for flag in LOOK_ONLY_FLAGS),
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

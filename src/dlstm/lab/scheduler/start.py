"""Start a run of Snakemake."""

import shutil
import sys
from typing import TYPE_CHECKING

from dlstm.lab.scheduler.plan import Plan, Request
from dlstm.lab.scheduler.snapshot import is_unchanged
from dlstm.support.errors import DlstmError

if TYPE_CHECKING:
    from dlstm.lab.scheduler.session import Session


class NothingToDo:
    """Stands in for a session, without the seconds that opening DVC takes."""

    def __init__(self, request: Request) -> None:
        self.request, self.plan = request, Plan("", [], request.latency)

    def aliases(self) -> dict[str, list[str]]:
        return {name: [] for name in ("all", *self.request.targets)}


def open_session() -> "Session | NothingToDo":
    """Exits with a plain message if the run cannot start."""
    try:
        request = Request.from_command_line()
        if request.submits and request.executor == "slurm" and not shutil.which("sbatch"):
            raise DlstmError(
                "sbatch was not found, so this host cannot submit to Slurm. "
                "Use a login node, or leave out `--profile slurm`."
            )
        if not (request.forced or request.force_all or request.lists_rules) and is_unchanged(request.targets):
            return NothingToDo(request)
        from dlstm.lab.scheduler.session import Session

        return Session(request)
    except DlstmError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(DlstmError.exit_status)

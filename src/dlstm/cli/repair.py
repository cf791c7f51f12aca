"""`dlstm repair`."""

from typing import Annotated

from typer import Option


def repair(
    check: Annotated[bool, Option("--check", help="Only name the damage, and fail if there is any.")] = False,
) -> None:
    """Make again the outputs that came damaged from DVC's cache.

    Run it in a workflow's folder, after `dvc pull` or `dvc checkout`.
    """
    from dlstm.lab.scheduler.repair import refuse_damage, repair_damage

    if check:
        refuse_damage()
    else:
        repair_damage()

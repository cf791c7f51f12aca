"""`dlstm vary`."""

import logging
from typing import Annotated, Literal

from typer import Argument, Option

log = logging.getLogger(__name__)


def vary(
    axes: Annotated[
        list[str], Argument(metavar="KEY=A,B...", help="A variant's key and its values.", show_default=False)
    ],
    base: Annotated[
        Literal["dlstm", "tuned"] | None,
        Option(help="The model that they change. It is dlstm, unless a key begins with tuned."),
    ] = None,
) -> None:
    """Add a variant to params.yaml for each combination of values.

    \b
      dlstm vary initialize.hidden_size=25,100 alpha=0.2,0.8
      dlstm vary train_share=0.25,0.5 --base tuned
    """
    from dlstm.lab.folders.grid import add_grid

    if added := add_grid(axes, base):
        log.info("Added to params.yaml: %s. Run the workflow to train them.", ", ".join(added))
    else:
        log.info("params.yaml has all of these variants already.")

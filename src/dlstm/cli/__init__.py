"""The command line. Commands import heavy libraries only when they run, so that `--help` is instant."""

import io
import sys
from collections import Counter
from typing import Annotated, Any

import typer
from typer import Option
from typer.core import TyperCommand, TyperOption

from dlstm import __version__
from dlstm.cli import (
    compare,
    download,
    duplicates,
    embed,
    evaluate,
    explain,
    init,
    ists_score,
    repair,
    score,
    search,
    vary,
)
from dlstm.support.errors import DlstmError, needing_packages
from dlstm.support.files import as_private_as_inputs
from dlstm.support.messages import as_a_program, summed_up

app = typer.Typer(
    help="Score, explain and search English sentences, or make a workflow that trains on your own pairs.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Of an option that takes one value, the last would win, and the others be ignored without a word."""
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, count in Counter(given).items():
            if count > 1 and isinstance(option, TyperOption) and not option.multiple:
                raise DlstmError(
                    f"{'/'.join([*option.opts, *option.secondary_opts])} is given {count} times, and takes one value. "
                    "Give it once, or run the command for each value."
                )
        return super().parse_args(ctx, args)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"dlstm {__version__}")
        raise typer.Exit


@app.callback()
def options(
    _: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


for command in (
    score.score,
    explain.explain,
    search.search,
    duplicates.duplicates,
    evaluate.evaluate,
    embed.embed,
    ists_score.ists_score,
    init.init,
    vary.vary,
    compare.compare,
    repair.repair,
    download.download,
):
    app.command(cls=_Command)(command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A character that a terminal lacks is no reason to fail.
        sys.stdout.reconfigure(errors="backslashreplace")
    with as_a_program(), summed_up(), as_private_as_inputs(), needing_packages("This command"):
        try:
            app()
        except (OSError, UnicodeError) as error:
            raise DlstmError(str(error)) from error

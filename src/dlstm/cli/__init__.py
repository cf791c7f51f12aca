"""The command line. Commands import heavy libraries only when they run, so that `--help` is instant."""

import io
import itertools
import sys
from typing import Annotated

import typer
from typer import Option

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
)
from dlstm.support.errors import DlstmError, needing_packages
from dlstm.support.messages import as_a_program, summed_up

app = typer.Typer(
    help="Score, explain and search English sentences, or make a workflow that trains on your own pairs.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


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
    compare.compare,
    repair.repair,
    download.download,
):
    app.command()(command)


def _refuse_repeated_inputs(words: list[str]) -> None:
    """The last would win, and the other files' rows would be dropped without a word."""
    options = [word.partition("=")[0] for word in itertools.takewhile("--".__ne__, words)]
    for names in (("--input", "-i"), ("--queries",)):
        if sum(option in names for option in options) > 1:
            raise DlstmError(f"{names[0]} takes one file. Join the files, or run the command for each.")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(
            errors="backslashreplace"
        )  # a character that a terminal lacks is no reason to fail
    with as_a_program(), summed_up(), needing_packages("This command"):
        try:
            _refuse_repeated_inputs(sys.argv[1:])
            app()
        except (OSError, UnicodeError) as error:
            raise DlstmError(str(error)) from error

"""The command line. Commands import heavy libraries only when they run, so that `--help` is instant."""

import io
import sys
from typing import Annotated

import typer
from typer import Option

from dlstm import __version__
from dlstm.cli import download, duplicates, embed, evaluate, explain, init, ists_score, score, search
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
    download.download,
):
    app.command()(command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(
            errors="backslashreplace"
        )  # a character that a terminal lacks is no reason to fail
    with as_a_program(), summed_up(), needing_packages("This command"):
        try:
            app()
        except (OSError, UnicodeError) as error:
            raise DlstmError(str(error)) from error

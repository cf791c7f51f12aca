"""The command line. Commands import heavy libraries only when they run, so that `--help` is instant."""

import atexit
import gc
import io
import logging
import signal
import sys
from typing import Annotated

import typer
from typer import Option

from dlstm.cli import download, duplicates, embed, evaluate, explain, init, ists_score, score, search
from dlstm.support.errors import DlstmError
from dlstm.tabular.repeats import summed_up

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
        from importlib.metadata import version

        print(f"dlstm {version('dlstm')}")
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


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Whatever sys.stderr is by now: a progress bar replaces it, to keep notes above itself.
        print(
            ("Warning: " if record.levelno >= logging.WARNING else "") + record.getMessage(), file=sys.stderr
        )


def main() -> None:
    logger = logging.getLogger("dlstm")
    logger.handlers, logger.propagate = [_Notes()], False
    logger.setLevel(logging.INFO)
    if isinstance(
        sys.stdout, io.TextIOWrapper
    ):  # a terminal that cannot show a character is no reason to fail
        sys.stdout.reconfigure(errors="backslashreplace")
    gc.set_threshold(200_000)  # importing torch and spaCy makes millions of objects, none of them garbage
    atexit.register(gc.freeze)  # nor need they be searched at exit
    signal.signal(
        signal.SIGTERM, lambda number, _: sys.exit(128 + number)
    )  # so that partial files are removed
    try:
        with summed_up():
            app()
    except (DlstmError, OSError, UnicodeError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)

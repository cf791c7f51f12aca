"""The command line. Commands import what they need themselves, so that `--help` is instant."""

import logging
import sys
from pathlib import Path
from typing import Annotated

import typer

from dlstm.common.errors import DlstmError

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)


@app.callback()
def describe() -> None:
    """Sentence similarity with D-LSTM and iUBC."""


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    sample: Annotated[
        bool, typer.Option("--sample", help="Use the small sample that the package ships.")
    ] = False,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Update the code of an existing workflow folder.")
    ] = False,
) -> None:
    """Make a workflow folder, in which `dvc repro` or `snakemake --cores 2` runs everything."""
    from dlstm import workspace

    if refresh:
        workspace.refresh(folder)
    else:
        workspace.create(folder, workspace.SAMPLE_PARAMS if sample else {})


@app.command()
def download(
    stanza: Annotated[bool, typer.Option("--stanza", help="Also fetch Stanza's English models.")] = False,
) -> None:
    """Install the default parser and word vectors: spaCy's en_core_web_lg."""
    from dlstm.text.install import install_spacy_model, install_stanza_models

    install_spacy_model()
    if stanza:
        install_stanza_models()


def main() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("dlstm").setLevel(logging.INFO)
    try:
        app()
    except DlstmError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)

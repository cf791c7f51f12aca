"""`dlstm duplicates`."""

import logging
from typing import Annotated

from typer import Option

from dlstm.cli.console import load_engine, read_sentences, show_rows, warn_unreadable
from dlstm.cli.options import Device, Json, ModelFolder, Output, SentenceFile
from dlstm.files.output import output_format, protect_input
from dlstm.files.writing import FORMATS

log = logging.getLogger(__name__)


def duplicates(
    path: SentenceFile,
    threshold: Annotated[
        float | None,
        Option(help="The score from which two sentences are duplicates: 4, or 0.9 for an hf: model."),
    ] = None,
    output: Output = None,
    model: ModelFolder = None,
    as_json: Json = False,
    device: Device = "cpu",
) -> None:
    """Group the sentences that say nearly the same.

    Each sentence of a group reaches the threshold with another one of it.

    \b
      dlstm duplicates --input tickets.txt --output groups.csv
    """
    from dlstm.models import neighbours

    suffix = output_format(output, ".jsonl" if as_json else ".csv", FORMATS)
    protect_input(path, output)
    sentences, name = read_sentences(path)
    engine, lines = load_engine(model, device), list(sentences.items())
    warn_unreadable(engine, (sentences, name))
    groups = neighbours.duplicates(engine, list(sentences.values()), threshold)
    rows = [[number, *lines[index]] for number, group in enumerate(groups, 1) for index in group]
    show_rows(["group", "line", "text"], rows, output, suffix)
    log.info("Groups: %d, with %d of the %d sentences", len(groups), len(rows), len(lines))

"""`dlstm duplicates`."""

import logging
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from dlstm.cli.console import DECIMALS, load_engine, own_columns, show_rows, warn_unreadable
from dlstm.cli.options import (
    AsLines,
    Columns,
    Delimiter,
    Device,
    Header,
    IndexFolder,
    Json,
    ModelFolder,
    Output,
    SentenceFile,
    SheetName,
)
from dlstm.files.keeping import keep_format, write_without
from dlstm.files.list_file import ListFile, Wanted, open_list
from dlstm.files.opening import STANDARD_STREAM
from dlstm.files.output import opened, output_format, protect_input
from dlstm.files.sheet import Layout
from dlstm.files.writing import FORMATS
from dlstm.support.errors import DlstmError

if TYPE_CHECKING:
    from dlstm.models.duplicates import Match

COLUMNS = ("group", "line", "text", "kept_line", "score")

log = logging.getLogger(__name__)


def duplicates(
    path: SentenceFile,
    threshold: Annotated[
        float | None,
        Option(help="The score from which two texts are duplicates: 4, or the one that the model carries."),
    ] = None,
    output: Output = None,
    model: ModelFolder = None,
    as_json: Json = False,
    device: Device = "cpu",
    keep: Annotated[Path | None, Option(help="Write the input without its duplicates to this file.")] = None,
    against: Annotated[Path | None, Option(help="Find the rows that this other file already has.")] = None,
    against_column: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Its column of text, if that is not --column.")
    ] = None,
    against_header: Annotated[
        bool | None, Option(help="Whether it has a header.", show_default=False)
    ] = None,
    chain: Annotated[
        bool, Option("--chain", help="Join a row to a group if it is like any row of it.")
    ] = False,
    index: IndexFolder = None,
    column: Columns = None,
    lines: AsLines = False,
    header: Header = None,
    delimiter: Delimiter = None,
    sheet: SheetName = None,
) -> None:
    """Group the rows that say nearly the same.

    The first row of a group is kept, and each other one reaches the threshold with it.

    \b
      dlstm duplicates --input tickets.csv --column text --output groups.csv --keep kept.csv
      dlstm duplicates --input test.csv --against train.csv
    """
    from dlstm.models import duplicates as finding

    suffix = output_format(output, ".jsonl" if as_json else ".csv", FORMATS)
    if chain and against:
        raise DlstmError("--chain groups the rows of one file. Leave out either it or --against.")
    if keep and keep.resolve() == (output or STANDARD_STREAM).resolve():
        raise DlstmError(
            "The groups and the kept rows would go to one place. Give --output and --keep a file each."
        )
    for source in filter(None, (path, against)):
        protect_input(source, output, *filter(None, [keep]))
    wanted = Wanted(column or (), Layout(header=header, delimiter=delimiter, sheet=sheet), lines)
    with ExitStack() as stack:
        file = stack.enter_context(open_list(path, wanted))
        others = (
            [
                stack.enter_context(
                    open_list(against, wanted.for_other("against-", against_column, against_header))
                )
            ]
            if against
            else []
        )
        kept_suffix = keep_format(file, keep) if keep else None
        engine, texts = load_engine(model, device), list(file.texts.values())
        threshold = engine.checked_threshold(threshold)
        warn_unreadable(engine, file, *others)
        known, positions = [text for other in others for text in other.texts.values()], None
        if index:
            from dlstm.models.index_folder import updated_index

            positions = updated_index(engine, index, [*known, *texts]).positions
        if against:
            matches = finding.already_in(engine, texts, known, threshold, positions)
        else:
            matches = finding.duplicates(engine, texts, threshold, chain, positions)
        if keep:  # it replaces its file only once the groups are written too
            places = list(file.texts)
            write_without(
                file, {places[row] for row in matches}, stack.enter_context(opened(keep)), kept_suffix
            )
        show_rows(*_table(file, others, matches, engine.manifest.score_range[1]), output, suffix)
    groups = len({match.kept for match in matches.values()})
    log.info(
        "Groups: %d. Of %d texts, %d are duplicates, from a score of %g",
        groups,
        len(texts),
        len(matches),
        threshold,
    )


def _table(
    file: ListFile, others: list[ListFile], matches: dict[int, "Match"], top: float
) -> tuple[list[str], list[list[Any]]]:
    """A kept row of the file itself stands first in its group, and names itself."""
    places, kept_file = list(file.texts), (others or [file])[0]
    kept_places, kept = list(kept_file.texts), sorted({match.kept for match in matches.values()})
    listed = [(match.kept, row, match.score) for row, match in matches.items()]
    listed += [] if others else [(row, row, top) for row in kept]
    ours = [*COLUMNS, *(["kept_text"] if others else [])]
    names, cells = own_columns(file, {places[row] for _, row, _ in listed}, ours)
    numbers = {row: number for number, row in enumerate(kept, 1)}
    return [*ours, *names], [
        [
            *(
                numbers[first],
                places[row],
                file.texts[places[row]],
                kept_places[first],
                round(score, DECIMALS),
            ),
            *(other.texts[kept_places[first]] for other in others),
            *cells[places[row]],
        ]
        for first, row, score in sorted(listed)
    ]

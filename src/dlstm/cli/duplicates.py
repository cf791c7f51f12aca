"""`dlstm duplicates`."""

import logging
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from typer import Option

from dlstm.cli.console import load_engine, show_rows, warn_unreadable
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
from dlstm.files.list_file import ListFile, Wanted, open_list
from dlstm.files.opening import STANDARD_STREAM
from dlstm.files.output import opened, output_format, protect_input
from dlstm.files.review import read_review
from dlstm.files.sheet import Layout
from dlstm.files.writing import FORMATS
from dlstm.support.errors import DlstmError

log = logging.getLogger(__name__)


def duplicates(
    path: SentenceFile,
    output: Output = None,
    keep: Annotated[
        Path | None, Option(help="Write the input without its dropped rows to this file.")
    ] = None,
    threshold: Annotated[
        float | None, Option(help="Also drop the similar rows that score this much, such as 4.")
    ] = None,
    similar: Annotated[
        bool, Option(help="Whether to list similar rows too. That takes most of the time.")
    ] = True,
    reviewed: Annotated[
        Path | None, Option(help="Drop exactly the rows that this file of groups, as you edited it, marks.")
    ] = None,
    within: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Compare only rows that agree in this column.")
    ] = None,
    prefer: Annotated[
        str | None, Option(metavar="COLUMN", help="Of a group, keep the row that is lowest or earliest here.")
    ] = None,
    prefer_highest: Annotated[
        str | None, Option(metavar="COLUMN", help="Keep the row that is highest or latest here.")
    ] = None,
    against: Annotated[
        list[Path] | None, Option(help="Find the rows that this other file already has. It may be repeated.")
    ] = None,
    against_column: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Its column of text, if that is not --column.")
    ] = None,
    against_header: Annotated[
        bool | None, Option(help="Whether it has a header.", show_default=False)
    ] = None,
    against_delimiter: Delimiter = None,
    against_sheet: SheetName = None,
    model: ModelFolder = None,
    as_json: Json = False,
    device: Device = "cpu",
    index: IndexFolder = None,
    column: Columns = None,
    lines: AsLines = False,
    header: Header = None,
    delimiter: Delimiter = None,
    sheet: SheetName = None,
) -> None:
    """List the rows that are the same or similar, and drop those that are the same.

    Rows are the same if they differ only in spelling, spacing, markup, a typo or an abbreviation. They are similar
    if they only score high.

    \b
      dlstm duplicates --input tickets.csv --column text --output groups.csv --keep kept.csv
      dlstm duplicates --input tickets.csv --column text --reviewed groups.csv --keep kept.csv
      dlstm duplicates --input test.csv --against train.csv
    """
    from dlstm.files.keeping.writing import keep_format, write_without
    from dlstm.lists.groups import Groups, Order
    from dlstm.lists.index_folder import Source, updated_index

    suffix = output_format(output, ".jsonl" if as_json else ".csv", FORMATS)
    if reviewed and (not keep or output or threshold is not None):
        raise DlstmError(
            "--reviewed alone decides what is dropped. Give it --keep, and no --threshold or --output."
        )
    if threshold is not None and not similar:
        raise DlstmError("--threshold drops similar rows. Leave out either it or --no-similar.")
    if sum(map(bool, (prefer, prefer_highest, against))) > 1:
        raise DlstmError(
            "--prefer, --prefer-highest and --against each choose the kept rows. Give one of them."
        )
    if keep and not reviewed and keep.resolve() == (output or STANDARD_STREAM).resolve():
        raise DlstmError(
            "The groups and the kept rows would go to one place. Give --output and --keep a file each."
        )
    for source in filter(None, (path, reviewed, *(against or ()))):
        protect_input(source, *([] if reviewed else [output]), *filter(None, [keep]))
    wanted = Wanted(column or (), Layout(header=header, delimiter=delimiter, sheet=sheet), lines)
    other_layout = Layout(header=against_header, delimiter=against_delimiter, sheet=against_sheet)
    with ExitStack() as stack:
        file = stack.enter_context(open_list(path, wanted))
        kept_suffix = keep_format(file, keep) if keep else None
        if reviewed and keep:
            return _keep_reviewed(file, reviewed, keep, kept_suffix)
        others = [
            stack.enter_context(open_list(other, wanted.for_other("against-", against_column, other_layout)))
            for other in against or ()
        ]
        order = Order(prefer or prefer_highest, is_highest_first=bool(prefer_highest))
        engine, groups = load_engine(model, device), Groups(file, others, within or (), order)
        least, positions = engine.checked_threshold(threshold) if similar else None, None
        if least is not None:
            warn_unreadable(engine, *((own.sheet, groups.scorable(own)) for own in (file, *others)))
        if index:
            sources = [Source(own, list(groups.scorable(own).values())) for own in (*others, file)]
            positions = updated_index(engine, index, sources).positions
        groups.find(engine, least, drops_similar=threshold is not None, positions=positions)
        if keep:  # it replaces its file only once the groups are written too
            write_without(file, groups.dropped_lines(), stack.enter_context(opened(keep)), kept_suffix)
        show_rows(*groups.table(), output, suffix)
    log.info("%s", groups.summary())


def _keep_reviewed(file: ListFile, reviewed: Path, keep: Path, suffix: str | None) -> None:
    from dlstm.files.keeping.writing import write_without
    from dlstm.lists.same import joined

    dropped = read_review(reviewed, {line: joined(cells) for line, cells in file.cells.items()}, file.sheet)
    with opened(keep) as stream:
        write_without(file, dropped, stream, suffix)
    log.info("Of %d rows, %d are dropped, as %s marks them", len(file.cells), len(dropped), reviewed)

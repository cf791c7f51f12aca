"""`dlstm search`."""

import logging
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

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
from dlstm.files.limits import check_length
from dlstm.files.list_file import ListFile, Wanted, open_list
from dlstm.files.output import output_format, protect_input
from dlstm.files.sheet import Layout
from dlstm.files.writing import DECIMALS, FORMATS
from dlstm.lists.hit import Hit
from dlstm.support.errors import DlstmError

COLUMNS = ("query", "rank", "line", "text", "score")
TOP = 5

log = logging.getLogger(__name__)


def search(
    path: SentenceFile,
    query: Annotated[str | None, Argument(help="The sentence to look for.", show_default=False)] = None,
    queries: Annotated[
        Path | None, Option(help="A file with one query on each line, or a table of them.")
    ] = None,
    top: Annotated[
        int | None, Option(min=1, help=f"How many rows to give for each query, at most: {TOP}.")
    ] = None,
    output: Output = None,
    model: ModelFolder = None,
    as_json: Json = False,
    device: Device = "cpu",
    threshold: Annotated[float | None, Option(help="Leave out the hits that score less.")] = None,
    one_to_one: Annotated[
        bool, Option("--one-to-one", help="Give each query one row at most, and no row to two queries.")
    ] = False,
    distinct: Annotated[
        bool, Option("--distinct", help="Of rows that are the same, give only the first.")
    ] = False,
    query_column: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="The queries' column of text.")
    ] = None,
    query_header: Annotated[
        bool | None, Option(help="Whether the queries have a header.", show_default=False)
    ] = None,
    query_delimiter: Delimiter = None,
    query_sheet: SheetName = None,
    index: IndexFolder = None,
    column: Columns = None,
    lines: AsLines = False,
    header: Header = None,
    delimiter: Delimiter = None,
    sheet: SheetName = None,
) -> None:
    """Find the rows that are most like a query, or match the rows of two tables.

    \b
      dlstm search "How do I reset my password?" --input faq.csv --column question
      dlstm search --queries theirs.csv --input ours.csv --top 1 --threshold 3 --output matches.csv
    """
    from dlstm.lists.duplicates import Duplicates
    from dlstm.lists.index_folder import Source, updated_index
    from dlstm.lists.search import Indexed

    if bool(query and query.strip()) == bool(queries):
        raise DlstmError("Give either a query in quotes, or a file of them with --queries.")
    if one_to_one and (top or 1) > 1:
        raise DlstmError("--one-to-one gives each query one row. Leave out either it or --top.")
    suffix = output_format(output, ".jsonl" if as_json else ".csv", FORMATS)
    for source in filter(None, (path, queries)):
        protect_input(source, output)
    check_length(query or "", "The query")
    wanted = Wanted(column or (), Layout(header=header, delimiter=delimiter, sheet=sheet), lines)
    query_layout = Layout(header=query_header, delimiter=query_delimiter, sheet=query_sheet)
    with ExitStack() as stack:
        asking = (
            stack.enter_context(open_list(queries, wanted.for_other("query-", query_column, query_layout)))
            if queries
            else None
        )
        file = stack.enter_context(open_list(path, wanted))
        engine, asked = load_engine(model, device), asking.texts if asking else {0: query or ""}
        engine.warner()("The query", engine.unreadable([query] if query else []))
        warn_unreadable(engine, *((own.sheet, own.texts) for own in (asking, file) if own))
        repeated = Duplicates([file.cells[line] for line in file.texts]).same if distinct else {}
        places = [line for row, line in enumerate(file.texts) if row not in repeated]
        texts, questions = [file.texts[line] for line in places], list(asked.values())
        if index:
            indexed = updated_index(engine, index, [Source(file, list(file.texts.values()))]).only(texts)
        else:
            indexed = Indexed.of(engine, texts)
        hits = (
            indexed.one_to_one(questions, threshold)
            if one_to_one
            else indexed.search(questions, top or TOP, threshold)
        )
        found = dict(zip(asked, hits, strict=True))
        for line in (line for line, own in found.items() if not own):
            log.warning(
                "%s: no hit %s",
                asking.sheet.where(line) if asking else "The query",
                "is left for it" if one_to_one else "reaches the threshold",
            )
        show_rows(*_table(asked, asking, file, places, found), output, suffix)


def _table(
    asked: dict[int, str],
    asking: ListFile | None,
    file: ListFile,
    places: list[int],
    found: dict[int, list[Hit]],
) -> tuple[list[str], list[list[Any]]]:
    """`asked` and `found` are by the query's line. `places` has the line of each row that was searched."""
    columns, query_cells = list(COLUMNS), dict[int, list[Any]]()
    if asking and asking.table:
        names, own = asking.own_columns(found, [*columns, "query_line"], "query", "query_")
        columns += ["query_line", *names]
        query_cells = {line: [line, *cells] for line, cells in own.items()}
    names, cells = file.own_columns({places[hit.index] for hits in found.values() for hit in hits}, columns)
    return [*columns, *names], [
        [
            *(asked[line], rank, places[hit.index], hit.text, round(hit.score, DECIMALS)),
            *query_cells.get(line, []),
            *cells[places[hit.index]],
        ]
        for line, hits in found.items()
        for rank, hit in enumerate(hits, 1)
    ]

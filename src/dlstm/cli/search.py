"""`dlstm search`."""

import logging
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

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
from dlstm.files.limits import check_length
from dlstm.files.list_file import ListFile, Wanted, open_list
from dlstm.files.output import output_format, protect_input
from dlstm.files.sheet import Layout
from dlstm.files.writing import FORMATS
from dlstm.models.hit import Hit
from dlstm.support.errors import DlstmError

COLUMNS = ("query", "rank", "line", "text", "score")

log = logging.getLogger(__name__)


def search(
    path: SentenceFile,
    query: Annotated[str | None, Argument(help="The sentence to look for.", show_default=False)] = None,
    queries: Annotated[
        Path | None, Option(help="A file with one query on each line, or a table of them.")
    ] = None,
    top: Annotated[int, Option(min=1, help="How many rows to give for each query, at most.")] = 5,
    output: Output = None,
    model: ModelFolder = None,
    as_json: Json = False,
    device: Device = "cpu",
    threshold: Annotated[float | None, Option(help="Leave out the hits that score less.")] = None,
    rank: Annotated[
        Literal["blend", "score"],
        Option(help="By vectors, shared words and the score together, or by the score."),
    ] = "blend",
    query_column: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="The queries' column of text.")
    ] = None,
    query_header: Annotated[
        bool | None, Option(help="Whether the queries have a header.", show_default=False)
    ] = None,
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
    from dlstm.models.index_folder import updated_index
    from dlstm.models.search import Indexed

    if bool(query and query.strip()) == bool(queries):
        raise DlstmError("Give either a query in quotes, or a file of them with --queries.")
    suffix = output_format(output, ".jsonl" if as_json else ".csv", FORMATS)
    for source in filter(None, (path, queries)):
        protect_input(source, output)
    check_length(query or "", "The query")
    wanted = Wanted(column or (), Layout(header=header, delimiter=delimiter, sheet=sheet), lines)
    with ExitStack() as stack:
        asking = (
            stack.enter_context(open_list(queries, wanted.for_other("query-", query_column, query_header)))
            if queries
            else None
        )
        file = stack.enter_context(open_list(path, wanted))
        engine, texts = load_engine(model, device), list(file.texts.values())
        asked = asking.texts if asking else {0: query or ""}
        engine.warner()("The query", engine.unreadable([query] if query else []))
        warn_unreadable(engine, *filter(None, [asking, file]))
        indexed = updated_index(engine, index, texts).only(texts) if index else Indexed.of(engine, texts)
        found = dict(zip(asked, indexed.search(list(asked.values()), top, threshold, rank), strict=True))
        for line in (line for line, hits in found.items() if not hits):
            log.warning(
                "%s: no hit reaches the threshold", asking.sheet.where(line) if asking else "The query"
            )
        show_rows(*_table(asked, asking, file, found), output, suffix)


def _table(
    asked: dict[int, str], asking: ListFile | None, file: ListFile, found: dict[int, list[Hit]]
) -> tuple[list[str], list[list[Any]]]:
    """`asked` and `found` are by the query's line."""
    places, columns, query_cells = list(file.texts), list(COLUMNS), dict[int, list[Any]]()
    if asking and asking.table:
        names, own = own_columns(asking, found, [*columns, "query_line"], "query", "query_")
        columns += ["query_line", *names]
        query_cells = {line: [line, *cells] for line, cells in own.items()}
    names, cells = own_columns(file, {places[hit.index] for hits in found.values() for hit in hits}, columns)
    return [*columns, *names], [
        [
            *(asked[line], rank, places[hit.index], hit.text, round(hit.score, DECIMALS)),
            *query_cells.get(line, []),
            *cells[places[hit.index]],
        ]
        for line, hits in found.items()
        for rank, hit in enumerate(hits, 1)
    ]

"""`dlstm search`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dlstm.cli.console import DECIMALS, load_engine, read_sentences, show_rows, warn_unreadable
from dlstm.cli.options import Device, Json, ModelFolder, Output, SentenceFile
from dlstm.files.limits import check_length
from dlstm.files.output import output_format, protect_input
from dlstm.files.writing import FORMATS
from dlstm.support.errors import DlstmError


def search(
    path: SentenceFile,
    query: Annotated[str | None, Argument(help="The sentence to look for.", show_default=False)] = None,
    queries: Annotated[Path | None, Option(help="A file with one query on each line.")] = None,
    top: Annotated[int, Option(min=1, help="How many sentences to give for each query.")] = 5,
    output: Output = None,
    model: ModelFolder = None,
    as_json: Json = False,
    device: Device = "cpu",
) -> None:
    """Find the sentences that are most like a query.

    \b
      dlstm search "How do I reset my password?" --input questions.txt
      dlstm search --queries new.txt --input questions.txt --output hits.csv
    """
    from dlstm.models import neighbours

    if bool(query and query.strip()) == bool(queries):
        raise DlstmError("Give either a query in quotes, or a file of them with --queries.")
    suffix = output_format(output, ".jsonl" if as_json else ".csv", FORMATS)
    for source in filter(None, (path, queries)):
        protect_input(source, output)
    check_length(query or "", "The query")
    asked, queries_name = read_sentences(queries) if queries else ({0: query or ""}, "The query")
    sentences, name = read_sentences(path)
    engine, lines = load_engine(model, device), list(sentences)
    warn_unreadable(engine, (asked, queries_name), (sentences, name))
    found = neighbours.search(engine, list(asked.values()), list(sentences.values()), top)
    rows = [
        [text, rank, lines[hit.index], hit.text, round(hit.score, DECIMALS)]
        for text, hits in zip(asked.values(), found, strict=True)
        for rank, hit in enumerate(hits, 1)
    ]
    show_rows(["query", "rank", "line", "text", "score"], rows, output, suffix)

"""`dlstm score`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from dlstm.cli.console import fits_terminal, free_name, load_engine, print_table
from dlstm.cli.options import (
    Delimiter,
    Device,
    First,
    Header,
    Json,
    ModelFolder,
    Output,
    Pairs,
    Second,
    Sentences,
    SheetName,
    two_sentences,
)
from dlstm.files.limits import check_length
from dlstm.files.output import opened, output_format, protect_cells
from dlstm.files.pair_file import PairFile, open_pairs
from dlstm.files.sheet import Layout
from dlstm.files.writing import DECIMALS, FORMATS, arrow_types, write_rows
from dlstm.support.messages import in_blocks

if TYPE_CHECKING:
    from dlstm.models.engine import Engine


def score(
    sentences: Sentences = None,
    pairs: Pairs = None,
    output: Output = None,
    model: ModelFolder = None,
    as_json: Json = False,
    first: First = None,
    second: Second = None,
    header: Header = None,
    delimiter: Delimiter = None,
    sheet: SheetName = None,
    device: Device = "cpu",
    labels: Annotated[bool, Option(help="Without labels, scoring is faster.")] = True,
) -> None:
    """Score relatedness and entailment.

    A file comes back with all its rows and columns, plus `relatedness` and `entailment`.

    \b
      dlstm score "A man plays a guitar" "Someone is playing an instrument"
      dlstm score --input pairs.csv --output scored.xlsx
    """
    if pairs and not sentences:
        score_file(
            pairs,
            Layout(first, second, header=header, delimiter=delimiter, sheet=sheet),
            model,
            device,
            output,
            as_json,
            labels,
        )
    else:
        score_pair(*two_sentences(sentences, pairs, check_length), model, device, output, as_json, labels)


def score_pair(
    first: str,
    second: str,
    model_folder: Path | None,
    device: str,
    output: Path | None,
    as_json: bool,
    labels: bool,
) -> None:
    suffix = output_format(output, ".csv", FORMATS)
    model = load_engine(model_folder, device)
    ((score, label, unknown),) = model.judge([(first, second)], labels)
    model.warner()("This pair", unknown)
    result = {"first": first, "second": second, "relatedness": round(score, DECIMALS), "entailment": label}
    if output:
        with opened(output) as stream:
            row = list(result.values())
            write_rows(stream, suffix, list(result), [row], lambda: arrow_types([row], len(row)))
    elif as_json:
        print(json.dumps(result))
    else:
        low, high = model.manifest.score_range
        print(f"relatedness  {score:.2f}  (from {low:g} to {high:g})")
        if label:
            print(f"entailment   {label}")


def score_file(
    path: Path,
    layout: Layout,
    model_folder: Path | None,
    device: str,
    output: Path | None,
    as_json: bool,
    labels: bool,
) -> None:
    suffix = output_format(output, ".jsonl" if as_json else ".csv", FORMATS)
    with open_pairs(path, layout) as file, opened(output) as stream:
        protect_cells(path, file, output, suffix)
        total = file.count_checked(check_length)
        model = load_engine(model_folder, device)
        added = ["relatedness", "entailment"] if model.has_entailment and labels else ["relatedness"]
        columns = [*file.columns, *(free_name(name, file.columns) for name in added)]
        rows = (row[: len(columns)] for row in _scored_rows(file, model, total, labels))
        if fits_terminal(output, suffix, total):
            print_table(columns, rows)
        else:
            write_rows(stream, suffix, columns, rows, lambda: _types(file)[: len(columns)])


def _scored_rows(file: PairFile, model: "Engine", total: int, labels: bool) -> Iterator[list[Any]]:
    warn = model.warner()
    for block in in_blocks(file.rows(), model.block, total, "Scoring"):
        pairs = list(map(file.sentences, block))
        judgements = iter(model.judge([pair for pair in pairs if all(pair)], labels))
        for row, pair in zip(block, pairs, strict=True):
            if all(pair):
                score, label, unknown = next(judgements)
                warn(file.sheet.where(row.line), unknown)
                yield [*row.cells, round(score, DECIMALS), label]
            else:
                yield [*row.cells, None, None]


def _types(file: PairFile) -> list[Any]:
    import pyarrow as pa

    schema = file.sheet.schema
    own = schema.types if schema else arrow_types((row.cells for row in file.rows()), len(file.columns))
    return [*own, pa.float64(), pa.string()]

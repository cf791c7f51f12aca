"""`dlstm score`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from dlstm.cli.console import fits_terminal, free_name, load_engine, print_table, show_rows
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
    if sentences or not pairs:
        pair = two_sentences(sentences, pairs, check_length)
        return _score_pair(pair, model, device, output, as_json, labels)
    suffix = output_format(output, ".jsonl" if as_json else ".csv", FORMATS)
    layout = Layout(first, second, header=header, delimiter=delimiter, sheet=sheet)
    with open_pairs(pairs, layout) as file, opened(output) as stream:
        protect_cells(pairs, file, output, suffix)
        total = file.count_checked(check_length)
        engine = load_engine(model, device)
        added = ["relatedness", "entailment"] if engine.has_entailment and labels else ["relatedness"]
        columns = [*file.columns, *(free_name(name, file.columns) for name in added)]
        rows = (row[: len(columns)] for row in _scored_rows(file, engine, total, labels))
        if fits_terminal(output, suffix, total):
            print_table(columns, rows)
        else:
            write_rows(stream, suffix, columns, rows, lambda: _types(file)[: len(columns)])


def _score_pair(
    pair: tuple[str, str], model: Path | None, device: str, output: Path | None, as_json: bool, labels: bool
) -> None:
    suffix = output_format(output, ".csv", FORMATS)
    engine = load_engine(model, device)
    ((score, label, unknown),) = engine.judge([pair], labels)
    engine.warner()("This pair", unknown)
    result = {"first": pair[0], "second": pair[1], "relatedness": round(score, DECIMALS), "entailment": label}
    if output:
        show_rows(list(result), [list(result.values())], output, suffix)
    elif as_json:
        print(json.dumps(result))
    else:
        low, high = engine.manifest.score_range
        print(f"relatedness  {score:.2f}  (from {low:g} to {high:g})")
        if label:
            print(f"entailment   {label}")


def _scored_rows(file: PairFile, engine: "Engine", total: int, labels: bool) -> Iterator[list[Any]]:
    warn = engine.warner()
    for block in in_blocks(file.rows(), engine.block, total, "Scoring"):
        pairs = list(map(file.sentences, block))
        judgements = iter(engine.judge([pair for pair in pairs if all(pair)], labels))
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

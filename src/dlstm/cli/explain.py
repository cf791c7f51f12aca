"""`dlstm explain`."""

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from dlstm.cli.console import free_name, load_engine, print_table, printable
from dlstm.cli.options import (
    Delimiter,
    Device,
    First,
    Header,
    Json,
    ModelFolder,
    Pairs,
    Second,
    Sentences,
    SheetName,
    two_sentences,
)
from dlstm.files.limits import check_explainable
from dlstm.files.output import opened, output_format, protect_input
from dlstm.files.pair_file import PairFile, open_pairs
from dlstm.files.sheet import Layout
from dlstm.files.writing import arrow_types, write_rows
from dlstm.support.errors import DlstmError
from dlstm.support.messages import in_blocks

if TYPE_CHECKING:
    from dlstm.explain.analysis import Analyser
    from dlstm.explain.explanation import Explanation

BLOCK = 64
TABLES = (".csv", ".tsv", ".xlsx", ".parquet")
FORMATS = (".wa", ".json", ".jsonl", ".html", *TABLES)


def explain(
    sentences: Sentences = None,
    pairs: Pairs = None,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            help="A .wa, .json, .jsonl or .html file; or .csv, .tsv, .xlsx or .parquet, with a row for each pair.",
        ),
    ] = None,
    html: Annotated[
        Path | None, Option(help="Also write a page with coloured links between the chunks.")
    ] = None,
    chunked: Annotated[
        bool, Option("--chunked", help="The sentences come as chunks: [ A cat ] [ sits ].")
    ] = False,
    model: ModelFolder = None,
    as_json: Json = False,
    first: First = None,
    second: Second = None,
    header: Header = None,
    delimiter: Delimiter = None,
    sheet: SheetName = None,
    device: Device = "cpu",
) -> None:
    """Show which chunks match and how, and with `--model wordwise` what each word costs.

    \b
      dlstm explain "A black cat sleeps" "A cat is resting" --html page.html
      dlstm explain --model wordwise "A man plays a guitar" "A woman plays a flute"
      dlstm explain --input answers.csv --output graded.xlsx
    """
    from dlstm.explain.analysis import Analyser

    check = _check_bracketed if chunked else check_explainable
    suffix = output_format(output, ".jsonl" if as_json else ".wa" if output else "terminal", FORMATS)
    if sentences or not pairs:
        pair = two_sentences(sentences, pairs, check)
        explanation = _explain_pair(pair, Analyser(load_engine(model, device)), chunked)
        suffix = ".jsonl" if suffix == ".json" else suffix  # one object, not a list of one
        return _deliver([explanation], suffix, output, html, ["first", "second"], [list(pair)])
    protect_input(pairs, output, html)
    with open_pairs(pairs, Layout(first, second, header=header, delimiter=delimiter, sheet=sheet)) as file:
        total = file.count_checked(check)
        explanations = _explain_rows(file, total, Analyser(load_engine(model, device)), chunked)
        _deliver(explanations, suffix, output, html, file.columns, (row.cells for row in file.rows()))


def _explain_pair(pair: tuple[str, str], analyser: "Analyser", chunked: bool) -> "Explanation":
    ((explanation, unknown),) = analyser.analyse([pair], chunked)
    if explanation.relatedness is None:
        raise DlstmError("A sentence is empty but for its brackets. Give two sentences.")
    analyser.engine.warner()("This pair", unknown)
    return explanation


def _explain_rows(file: PairFile, total: int, analyser: "Analyser", chunked: bool) -> Iterator["Explanation"]:
    warn = analyser.engine.warner()
    for block in in_blocks(enumerate(file.rows(), 1), BLOCK, total, "Explaining"):
        results = analyser.analyse([file.sentences(row) for _, row in block], chunked)
        for (number, row), (explanation, unknown) in zip(block, results, strict=True):
            warn(file.sheet.where(row.line), unknown)
            yield replace(explanation, pair=replace(explanation.pair, id=str(number)))


def _check_bracketed(sentence: str, where: str) -> None:
    check_explainable(sentence, where)
    if sentence and "[" not in sentence:
        raise DlstmError(
            f"{where}: --chunked needs chunks in brackets, like `[ A cat ] [ sits ]`. Leave it out for plain sentences."
        )


def _deliver(
    explanations: Iterable["Explanation"],
    suffix: str,
    output: Path | None,
    html: Path | None,
    columns: list[str],
    cells: Iterable[list[Any]],
) -> None:
    """`columns` and `cells` are the input's, which a table repeats."""
    from dlstm.explain.explanation import SUMMARY, page

    with ExitStack() as outputs:  # neither file is replaced unless both could be written
        stream = outputs.enter_context(opened(output))
        if html:
            explanations = list(explanations)
            outputs.enter_context(opened(html)).write(page(explanations).encode())
        if suffix in TABLES:
            explanations = list(explanations)
            costs = ["points"] if any(each.points for each in explanations) else []
            columns = [*columns, *(free_name(name, columns) for name in (*SUMMARY, *costs))]
            rows = [
                [*own, *each.summary(), *(each.costs() for _ in costs)]
                for own, each in zip(cells, explanations, strict=True)
            ]
            write_rows(stream, suffix, columns, rows, lambda: arrow_types(rows, len(columns)))
        elif suffix == ".html":
            stream.write(page(explanations).encode())
        elif suffix == ".json":
            stream.write(_json_line([each.to_dict() for each in explanations]))
        else:
            for each in explanations:
                if suffix == "terminal":
                    _print(each)
                else:
                    stream.write(each.to_wa().encode() if suffix == ".wa" else _json_line(each.to_dict()))


def _json_line(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode() + b"\n"


def _print(explanation: "Explanation") -> None:
    from rich.console import Console

    from dlstm.explain.explanation import MEANINGS

    console = Console()
    if explanation.pair.id != "1":
        console.print()
    sides = zip(explanation.sentences, explanation.roles.values(), strict=True)
    for number, (sentence, roles) in enumerate(sides, 1):
        console.print(printable(f"{number}. {sentence}"), style="bold")
        marked = "; ".join(f"{role}: {', '.join(words)}" for role, words in roles.items() if words)
        if not explanation.why_no_chunks:
            console.print(printable(f"   {marked or 'no subject or object'}"))
    if explanation.points:
        console.print()
        print_table(
            ["Sentence", "Word", "Partner", "Points"],
            (
                [str(number), word["word"], word["partner"] or "", _points(word["points"])]
                for number, words in enumerate(explanation.points, 1)
                for word in words
            ),
        )
        console.print(printable(explanation.sum_line))
    if not explanation.why_no_chunks:
        console.print()
        print_table(
            ["First", "Second", "Relation", "Score", *(["Points"] if explanation.points else [])],
            (
                [
                    *(link["first"], link["second"], f"{link['relation']} ({MEANINGS[link['relation']]})"),
                    str(link["score"] or ""),
                    *([_points(link["points"])] if explanation.points else []),
                ]
                for link in explanation.alignments
            ),
        )
    if explanation.relatedness is not None:
        console.print()
        label = f", {explanation.entailment}" if explanation.entailment else ""
        console.print(printable(f"relatedness {explanation.relatedness:.2f}{label}"))
        for note in explanation.notes:
            console.print(printable(note), soft_wrap=True)


def _points(points: float) -> str:
    return f"{points:.2f}" if points else ""

"""`dlstm evaluate`."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from dlstm.cli.console import load_engine, print_table
from dlstm.cli.options import Delimiter, Device, First, Header, Label, Score, Second, SheetName
from dlstm.files.opening import STANDARD_STREAM
from dlstm.files.output import opened, output_format, protect_input
from dlstm.files.sheet import Layout

INTERVALS = {"pearson": "Pearson", "spearman": "Spearman", "accuracy": "Label accuracy"}
SEPARATION = {
    "auc": "AUC",
    "threshold": "Threshold",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "threshold_accuracy": "Accuracy",
}


def evaluate(
    path: Annotated[Path, Option("--input", "-i", help="Pairs with scores or labels; - is standard input.")],
    models: Annotated[
        list[str] | None,
        Option(
            "--model",
            help="A name such as general (the default) or wordwise, hf:NAME, or a folder. Repeat it to compare.",
        ),
    ] = None,
    predictions: Annotated[
        list[str] | None,
        Option(
            metavar="COLUMN|FILE",
            help="Your own scores for the pairs: a column of the input, or a file. Repeat it to compare.",
        ),
    ] = None,
    metric: Annotated[
        Literal["pearson", "spearman"], Option(help="What decides which model is the best.")
    ] = "pearson",
    all_pairs: Annotated[
        bool, Option("--all-pairs", help="Also measure on the pairs that a model has learned from.")
    ] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Also write the table, as .md, .tex, .csv or .json.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    first: First = None,
    second: Second = None,
    score: Score = None,
    label: Label = None,
    header: Header = None,
    delimiter: Delimiter = None,
    sheet: SheetName = None,
    device: Device = "cpu",
) -> None:
    """Measure models on your labelled pairs, beside TF-IDF.

    \b
      dlstm evaluate --input labelled.csv --model general --model accurate
      dlstm evaluate --input labelled.csv --predictions mine.txt --model general --output table.tex
    """
    from dlstm import evaluation
    from dlstm.files.own import gold_pairs, open_gold
    from dlstm.files.predictions import read_predictions, reserve_columns
    from dlstm.models.folder import GENERAL
    from dlstm.text.pairs import gold_scores, texts_of

    suffix = output_format(output, ".md", (".md", ".tex", ".csv", ".json"))
    for source in (path, *map(Path, predictions or ())):
        protect_input(source, None, output)
    with open_gold(path, Layout(first, second, score, label, None, header, delimiter, sheet)) as file:
        columns = reserve_columns(file, predictions or ())
        pairs = gold_pairs(file)
        given = []
        for name in predictions or ():
            scores = read_predictions(file, pairs, name, columns.get(name))
            given.append((name, evaluation.checked_predictions(name, scores, len(pairs))))
    texts, gold, labels = texts_of(pairs), gold_scores(pairs), [pair.entailment for pair in pairs]
    evaluation.check_gold(gold)
    engines = [(name, load_engine(name, device)) for name in models or ()]
    systems: list[tuple[str, Any]] = [*engines, *given] or [(GENERAL, load_engine(None, device))]
    predicted = evaluation.predictions_of(systems, texts, labels)
    rows = evaluation.evaluate(predicted, texts, gold, labels, metric=metric, all_pairs=all_pairs)

    record = json.dumps({"pairs": len(pairs), "models": rows})
    note = f"{len(pairs):,} pairs. In brackets, the 95% interval over the draw of the pairs."
    note = f"{note} {evaluation.describe_seen(rows, len(pairs), all_pairs=all_pairs)}".strip()
    if output:
        table = evaluation.evaluation_table(f"Agreement with the scores of {path.name}", rows, note)
        with opened(output) as stream:
            stream.write((table.texts(output.stem) | {".json": record + "\n"})[suffix].encode())
    if as_json:
        print(record)
    elif output != STANDARD_STREAM:
        _print(rows, note, metric)


def _print(rows: Mapping[str, Mapping[str, Any]], note: str, metric: str) -> None:
    from dlstm.metrics.table import interval_cell

    keys = [key for key in INTERVALS if any(key in row for row in rows.values())]
    print_table(
        ["Model", *map(INTERVALS.__getitem__, keys)],
        ([name, *(interval_cell(row, key) for key in keys)] for name, row in rows.items()),
    )
    print(f"\n{note}")
    for name, row in rows.items():
        if "p" in row:
            verdict = "is behind" if row["difference_high"] < 0 else "is within noise of"
            p = f"p = {row['p']:.3f}" if row["p"] >= 0.001 else "p < 0.001"
            other = "spearman" if metric == "pearson" else "pearson"
            print(
                f"{name} {verdict} {row['compared_with']}: {INTERVALS[metric]} {interval_cell(row, 'difference')}, "
                f"{p}; {INTERVALS[other]} {interval_cell(row, f'{other}_difference')}."
            )
    if any("auc" in row for row in rows.values()):
        print()
        print_table(
            ["Model", *SEPARATION.values()],
            ([name, *(f"{row[key]:.3f}" for key in SEPARATION)] for name, row in rows.items()),
        )
        print(
            f"\nAlways answering no has an accuracy of {next(iter(rows.values()))['always_no_accuracy']:.3f}. "
            "The threshold has the best F1 on these pairs, so expect a little less on new ones."
        )

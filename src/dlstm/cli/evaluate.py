"""`dlstm evaluate`."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from dlstm.cli.console import load_engine, print_table
from dlstm.cli.options import Delimiter, Device, First, Header, Label, Score, Second, SheetName
from dlstm.files.output import protect_input
from dlstm.files.sheet import Layout

INTERVALS = {"pearson": "Pearson", "spearman": "Spearman", "accuracy": "Label accuracy"}
SEPARATION = {"auc": "AUC", "threshold": "Best threshold", "threshold_accuracy": "Accuracy there"}


def evaluate(
    path: Annotated[Path, Option("--input", "-i", help="Pairs with scores or labels; - is standard input.")],
    models: Annotated[
        list[str] | None,
        Option("--model", help="general (the default), sick, accurate, or a folder. Repeat it to compare."),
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
    """
    from dlstm.corpora.pairs import gold_scores
    from dlstm.files.own import read_labelled
    from dlstm.models.evaluation import check_gold, evaluate_engines
    from dlstm.models.folder import GENERAL

    protect_input(path, None)
    pairs = read_labelled(path, Layout(first, second, score, label, None, header, delimiter, sheet))
    check_gold(gold := gold_scores(pairs))
    engines = (
        [(name, load_engine(name, device)) for name in models]
        if models
        else [(GENERAL, load_engine(None, device))]
    )
    rows = evaluate_engines(
        engines, [(pair.first, pair.second) for pair in pairs], gold, [pair.entailment for pair in pairs]
    )
    if as_json:
        print(json.dumps({"pairs": len(pairs), "models": rows}))
    else:
        _print(rows, len(pairs))


def _print(rows: Mapping[str, Mapping[str, Any]], count: int) -> None:
    def interval(row: Mapping[str, Any], key: str) -> str:
        return f"{row[key]:.3f} [{row[f'{key}_low']:.3f}, {row[f'{key}_high']:.3f}]" if key in row else ""

    keys = [key for key in INTERVALS if any(key in row for row in rows.values())]
    print_table(
        ["Model", *map(INTERVALS.__getitem__, keys)],
        ([name, *(interval(row, key) for key in keys)] for name, row in rows.items()),
    )
    print(f"\n{count:,} pairs. In brackets, the 95% interval over the draw of the pairs.")
    for name, row in rows.items():
        if "p" in row:
            verdict = "is behind" if row["difference_high"] < 0 else "is within noise of"
            p = f"p = {row['p']:.3f}" if row["p"] >= 0.001 else "p < 0.001"
            print(f"{name} {verdict} {row['compared_with']}: Pearson {interval(row, 'difference')}, {p}.")
    if any("auc" in row for row in rows.values()):
        print()
        print_table(
            ["Model", *SEPARATION.values()],
            ([name, *(f"{row[key]:.3f}" for key in SEPARATION)] for name, row in rows.items()),
        )
        print("\nThe threshold was chosen on these pairs, so expect a little less accuracy on new ones.")

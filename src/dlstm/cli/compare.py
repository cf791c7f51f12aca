"""`dlstm compare`."""

import json
import logging
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from dlstm.support.errors import DlstmError

MEASURES = {
    "pearson": "Pearson",
    "spearman": "Spearman",
    "type_score": "Type+Score",
    "type_score_system_chunks": "own chunks",
}
SPLITS = {"dev": "Development", "test": "Test"}
WIDTH = 79

log = logging.getLogger(__name__)


def compare(
    before: Annotated[str, Argument(metavar="[A", help="A commit or a DVC experiment.")] = "HEAD",
    after: Annotated[
        str, Argument(metavar="[B]]", help="Another, or the files as they are now.")
    ] = "workspace",
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    pairs: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Write each pair with its gold score and both predictions, the most improved first.",
        ),
    ] = None,
) -> None:
    """Say how much each model, variant and peer changed between two runs, and whether that beats noise.

    \b
      dlstm compare
      dlstm compare HEAD~1 HEAD --pairs changes.csv
    """
    from dlstm.files.output import opened, output_format
    from dlstm.files.writing import FORMATS, arrow_types, write_rows
    from dlstm.lab.report.runs import changed_pairs, changed_params, compare_runs
    from dlstm.lab.steps.stored_run import StoredRun

    suffix = output_format(pairs, ".csv", FORMATS)
    runs = StoredRun.read(before), StoredRun.read(after)
    changes = compare_runs(*runs)
    if not changes:
        raise DlstmError(
            f"{before} and {after} have the predictions of no model in common. Run the workflow in both."
        )
    if pairs:
        columns, changed = changed_pairs(*runs)
        with opened(pairs) as stream:
            write_rows(stream, suffix, columns, changed, lambda: arrow_types(changed, len(columns)))
    notes = _notes(changes)
    if alone := sorted(runs[0].systems.keys() ^ runs[1].systems.keys()):
        notes.append(f"Only one of the runs has predictions of {', '.join(alone)}.")
    if len(changes.keys() & set(runs[1].params.get("variants") or ())) > 1:
        notes.append("The verdicts on the variants are corrected for their number, by Holm's method.")
    settings = [
        f"  {key}: {_value(old)} -> {_value(new)}" for key, (old, new) in changed_params(*runs).items()
    ]
    lines = ["Params that differ:", *settings] if settings else ["No params differ."]
    if as_json:
        print(json.dumps(changes))
        log.info("%s", _wrapped([*lines, *notes]))
        return
    confidence = runs[1].params["compare"].get("confidence", 0.95)
    print(_wrapped([f"A is {before}, and B is {after}.", *lines]))
    for split, title in SPLITS.items():
        if rows := {model: change for model, splits in changes.items() if (change := splits[split])}:
            print(
                f"\n{title + ' pairs':21}{'A':>7}{'B':>8}{'Change':>9}  {f'{confidence:.0%} interval':20}Verdict"
            )
            _print_rows(rows)
    print(_wrapped(["", "The intervals cover the draw of the pairs and the seeds.", *notes]))


def _print_rows(rows: Mapping[str, Mapping[str, Any]]) -> None:
    for model, change in rows.items():
        further = (("", measure, change[measure]) for measure in MEASURES if measure in change)
        if is_long := len(model) > 9:
            print(model)
        for name, measure, row in (("" if is_long else model, change["measure"], change), *further):
            print(
                f"{name:10}{MEASURES[measure]:11}{row['before']:7.4f}{row['after']:8.4f}{row['difference']:+9.4f}  "
                f"[{row['low']:+.4f}, {row['high']:+.4f}]  {row['verdict']}"
            )


def _notes(changes: Mapping[str, Mapping[str, Any]]) -> list[str]:
    notes = []
    for split, title in SPLITS.items():
        if unpaired := [
            model for model, splits in changes.items() if splits[split] and not splits[split]["paired"]
        ]:
            notes.append(
                f"The {title.lower()} pairs differ between the two runs, so they are not paired for "
                f"{', '.join(unpaired)}. "
                "A change may come from the pairs, and not from the model."
            )
        if absent := [model for model, splits in changes.items() if not splits[split]]:
            notes.append(f"A run has no {title.lower()} predictions of {', '.join(absent)}.")
    return notes


def _value(value: object) -> str:
    return "not set" if value is None else json.dumps(value, ensure_ascii=False, default=str)


def _wrapped(lines: list[str]) -> str:
    return "\n".join(
        textwrap.fill(line, WIDTH, subsequent_indent="    " * line.startswith(" ")) for line in lines
    )

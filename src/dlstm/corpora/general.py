"""The corpora behind `general` and `accurate`: the STS Benchmark, SICK, STS 2016 and counterfactual SNLI."""

import math
from collections.abc import Mapping
from pathlib import Path

from dlstm.corpora.pairs import (
    SICK_RANGE,
    SPLITS,
    Corpora,
    Pair,
    Splits,
    tidy,
    without_overlap,
)
from dlstm.corpora.semeval import STS_RANGE, read_sts
from dlstm.text.decoding import read_lines

SCORED = ("stsb", "sick")


def read_stsb(path: Path) -> list[Pair]:
    """On SICK's scale. Some rows carry two more fields, which name their source."""
    (low, high), rows = SICK_RANGE, (line.split("\t") for line in read_lines(path) if line.strip())
    return [
        Pair(
            f"{path.stem}/{number}",
            tidy(row[5]),
            tidy(row[6]),
            low + (high - low) * float(row[4]) / STS_RANGE[1],
        )
        for number, row in enumerate(rows, 1)
    ]


def read_snli(path: Path) -> list[Pair]:
    """Labels alone: each score is NaN."""
    rows = (line.rstrip().split("\t") for line in read_lines(path)[1:] if line.strip())
    return [
        Pair(f"{path.stem}/{number}", _unquoted(first), _unquoted(second), math.nan, label.upper())
        for number, (first, second, label) in enumerate(rows, 1)
    ]


def read_general(raw: Path, sick: Splits) -> tuple[Mapping[str, Corpora], Mapping[str, object]]:
    """No training or development pair is in any test set, nor a training pair in any development set."""
    corpora = {
        split: {
            "stsb": read_stsb(raw / f"stsb/sts-{split}.csv"),
            "sick": list(sick[split]),
            "snli": read_snli(raw / f"counterfactual-snli/{split}.tsv"),
        }
        for split in SPLITS
    }
    # The STS Benchmark took most of its headlines from there, so that set says little.
    sets = [path for path in sorted(raw.glob("sts/2016-test/*.input.*")) if "headlines" not in path.name]
    corpora["test"]["sts2016"] = [pair for path in sets for pair in read_sts(path, SICK_RANGE)[0]]
    held_out, removed = [pair for own in corpora["test"].values() for pair in own], {}
    for split in ("dev", "train"):
        kept = {name: without_overlap(own, held_out) for name, own in corpora[split].items()}
        removed[split] = {name: len(corpora[split][name]) - len(own) for name, own in kept.items()}
        corpora[split] = kept
        held_out += [pair for own in kept.values() for pair in own]
    counts = {split: {name: len(pairs) for name, pairs in own.items()} for split, own in corpora.items()}
    return corpora, {"pairs": counts, "removed": removed}


def _unquoted(field: str) -> str:
    return tidy(field[1:-1].replace('""', '"') if field.startswith('"') and field.endswith('"') else field)


def scored(corpora: Corpora) -> list[Pair]:
    return [pair for name in SCORED for pair in corpora[name]]


def joined(train: Corpora, dev: Corpora) -> Corpora:
    return {name: [*train[name], *dev[name]] for name in train}

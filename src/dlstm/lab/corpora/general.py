"""The corpora behind the package's models: the STS Benchmark, SICK, further STS sets and counterfactual SNLI."""

import csv
import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from dlstm.lab.corpora.semeval import STS_RANGE, read_sts
from dlstm.text.decoding import read_lines
from dlstm.text.pairs import SICK_RANGE, SPLITS, Corpora, Pair, Splits, stretched, tidy, without_overlap

SCORED, LABELLED = ("stsb", "sick"), ("sick", "snli")
# Development sets of other kinds of text. They help to choose settings, and nothing is fitted to them.
OTHER_DEV = {
    "tweet-news": "sts/2014-test/STS.input.tweet-news.txt",
    "belief": "sts/2015-test/STS.input.belief.txt",
    "answers-students": "sts/2015-test/STS.input.answers-students.txt",
}
GERMAN = "german"  # the STS Benchmark's development and test sets, translated by machine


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


def read_translated(path: Path) -> list[Pair]:
    """On SICK's scale."""
    return [
        Pair(
            f"{path.stem}/{number}",
            tidy(first),
            tidy(second),
            float(stretched(np.array(float(score) / STS_RANGE[1]))),
        )
        for number, (first, second, score) in enumerate(csv.reader(read_lines(path)), 1)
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
    # The STS Benchmark's test set has some of the others.
    corpora["test"]["sts2016_only"] = without_overlap(corpora["test"]["sts2016"], corpora["test"]["stsb"])
    corpora["dev"] |= {name: read_sts(raw / file, SICK_RANGE)[0] for name, file in OTHER_DEV.items()}
    for split in ("dev", "test"):
        corpora[split][GERMAN] = read_translated(raw / f"stsb-multi-mt/stsb-de-{split}.csv")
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

"""A user's own scored pairs, as training, development and test splits."""

import itertools
import logging
import math
import random
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from pathlib import Path

from dlstm.corpora.pairs import Pair, pair_key, tidy, without_overlap
from dlstm.support.errors import DlstmError
from dlstm.support.params import OwnSettings
from dlstm.tabular.limits import check_length
from dlstm.tabular.names import NAMES, normal
from dlstm.tabular.pair_file import NUMBER, PairFile, open_pairs
from dlstm.tabular.sheet import Layout, as_text

SPLIT_NAMES = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["dev", "development", "trial", "val", "valid", "validation"], "dev"),
    **dict.fromkeys(["test", "testing"], "test"),
}
TRUTH_VALUES = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
USUAL_LABELS = {"entailment", "contradiction", "neutral"}
MIN_PAIRS = 3  # in each split; a correlation needs that many

log = logging.getLogger(__name__)


def read_own(settings: OwnSettings) -> tuple[dict[str, list[Pair]], tuple[float, float], dict[str, int]]:
    """The splits, the range of the scores, and counts worth reporting."""
    layout = Layout(**{field.name: getattr(settings, field.name) for field in fields(Layout)})
    splits: dict[str, list[Pair]] = {"train": [], "dev": [], "test": []}
    incomplete = 0
    for split in splits:
        if path := getattr(settings, split):
            with open_pairs(Path(path), layout) as file:
                incomplete += _read_into(splits, file, split, settings.score_range)
    everything = [pair for pairs in splits.values() for pair in pairs]
    if len({pair.score for pair in everything}) < 2:
        raise DlstmError(f"{settings.train}: the pairs need at least two different scores to learn from.")
    if len({pair.entailment is None for pair in everything}) > 1:
        raise DlstmError("Some files have entailment labels and some have none. Give them to all or to none.")

    wanted = {"test": settings.test_share, "dev": settings.dev_share}
    _split_off(splits, {name: share for name, share in wanted.items() if not splits[name]}, settings.seed)
    for name, pairs in splits.items():
        if len(pairs) < MIN_PAIRS:
            raise DlstmError(
                f"The {name} split has {len(pairs)} pairs and needs at least {MIN_PAIRS}. Give more pairs."
            )
    if len({pair.entailment for pair in splits["train"]} - {None}) == 1:
        log.warning("Every training pair has the same entailment label, so the labels are not used")
        splits = {name: [replace(pair, entailment=None) for pair in pairs] for name, pairs in splits.items()}
    shared = len(splits["train"]) - len(without_overlap(splits["train"], splits["dev"] + splits["test"]))
    if shared:
        log.warning(
            "%d training pairs also occur in your development or test split, which flatters the scores",
            shared,
        )
    low, high = settings.score_range or (
        min(pair.score for pair in everything),
        max(pair.score for pair in everything),
    )
    return splits, (low, high), {"incomplete_rows": incomplete, "train_pairs_also_held_out": shared}


def read_labelled(path: Path, layout: Layout) -> list[Pair]:
    """All of a file's scored pairs, with the scores as written and the labels where it has them."""
    pairs: list[Pair] = []
    with open_pairs(path, layout) as file:
        _read_into(dict.fromkeys(SPLIT_NAMES.values(), pairs), file, "test", None)
    return pairs


def _read_into(
    splits: dict[str, list[Pair]], file: PairFile, default_split: str, score_range: Sequence[float] | None
) -> int:
    """Returns the number of rows that lack a sentence or a score."""
    if not file.sample:
        raise DlstmError(f"{file.sheet.name} has a header and no pairs. Add a row for each pair.")
    taken = {file.first, file.second}
    split_column = _find(
        file, "split", taken, lambda values: all(normal(value) in SPLIT_NAMES for value in values)
    )
    score_column = _find(
        file,
        "score",
        taken,
        lambda values: all(_number(value) is not None for value in values) and not _counts_up(values),
    )
    label_column = _find(
        file, "label", taken, lambda values: {normal(value) for value in values} <= USUAL_LABELS
    )
    if score_column is None:
        raise DlstmError(
            f"{file.sheet.name}: cannot tell which column holds the scores. Name it with --score, by name or number."
        )
    incomplete = 0
    for row in file.rows():
        where = file.sheet.where(row.line)
        first, second = map(tidy, file.sentences(row))
        score_text, label, split = (
            None if column is None else as_text(row.cells[column])
            for column in (score_column, label_column, split_column)
        )
        if not (first and second and score_text):
            log.warning("%s: left out, since it lacks a sentence or the score", where)
            incomplete += 1
            continue
        check_length(max(first, second, key=len), where)
        if (score := _number(score_text)) is None:
            raise DlstmError(
                f"{where}: the score {score_text!r} is not a number. Write it like 3.5, or leave the cell empty."
            )
        if score_range and not score_range[0] <= score <= score_range[1]:
            raise DlstmError(
                f"{where}: the score {score_text} is outside the score range {score_range}. Mend one of them."
            )
        if label == "":
            raise DlstmError(f"{where}: no entailment label. Label every pair, or remove the column.")
        if split is not None and normal(split) not in SPLIT_NAMES:
            raise DlstmError(f"{where}: the split {split!r} is not one of train, dev and test.")
        pair = Pair(f"{Path(file.sheet.name).name}:{row.line}", first, second, score, label and _label(label))
        splits[SPLIT_NAMES[normal(split)] if split else default_split].append(pair)
    return incomplete


def _find(file: PairFile, role: str, taken: set[int], fits: Callable[[list[str]], bool]) -> int | None:
    """A column by the user's word, by its usual name, or else as the only one whose values fit."""
    found: list[int] = []
    if given := getattr(file.layout, role):
        found = [file.column(given)]
    free = [column for column in range(len(file.columns)) if column not in taken and file.values(column)]
    for name in NAMES[role]:
        named = [column for column in free if normal(file.columns[column]) == name]
        if name in ("label", "set", "subset"):  # names that mean several things
            is_text = role == "label"
            named = [
                c
                for c in named
                if fits(file.values(c)) or (is_text and all(_number(v) is None for v in file.values(c)))
            ]
        found = found or named
    found = found or [
        column
        for column in free
        if fits(file.values(column)) and not normal(file.columns[column]).endswith("id")
    ]
    if len(found) != 1:
        return None
    log.info(
        "%s: the %s is taken from column %d, %s", file.sheet.name, role, found[0] + 1, file.columns[found[0]]
    )
    taken.add(found[0])
    return found[0]


def _label(text: str) -> str:
    """`Neutral`, `NEUTRAL` and `neutral.` are one label."""
    return tidy(unicodedata.normalize("NFKC", text)).upper().rstrip(".") or text


def _counts_up(values: list[str]) -> bool:
    """Like row numbers."""
    return (
        len(values) > 5
        and all(map(str.isdecimal, values))
        and all(int(a) < int(b) for a, b in itertools.pairwise(values))
    )


def _number(text: str) -> float | None:
    if percent := re.fullmatch(r"(.+?)\s*%", text):
        number = _number(percent[1])
        return None if number is None else number / 100
    text = text.replace("\u2212", "-")
    if NUMBER.fullmatch(text) and math.isfinite(number := float(text.replace(",", "."))):
        return number
    return TRUTH_VALUES.get(text.lower())


def _split_off(splits: dict[str, list[Pair]], shares: dict[str, float], seed: int) -> None:
    """Move shares of the training pairs to other splits. Duplicates of a pair move together."""
    groups = defaultdict(list)
    for pair in splits["train"]:
        groups[pair_key(pair.first, pair.second)].append(pair)
    keys = sorted(groups, key=sorted)
    random.Random(seed).shuffle(keys)
    total = len(splits["train"])
    for name, share in shares.items():
        while keys and len(splits[name]) < max(share * total, MIN_PAIRS):
            splits[name] += groups.pop(keys.pop())
    splits["train"] = [pair for pair in splits["train"] if pair_key(pair.first, pair.second) in groups]

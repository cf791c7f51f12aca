"""Which columns of a user's file hold the scores, the labels and the splits."""

import itertools
import logging
import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from dlstm.files.columns import KEPT_VALUES, Column
from dlstm.files.gold import class_rank, number
from dlstm.files.names import LABEL_NAMES, NLI_LABELS, SCORE_NAMES, SPLIT_NAMES, STS_INPUT_NAME, normal
from dlstm.files.pair_file import PairFile
from dlstm.support.errors import DlstmError
from dlstm.text.cells import is_missing

SPLITS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["dev", "development", "trial", "val", "valid", "validation"], "dev"),
    **dict.fromkeys(["test", "testing"], "test"),
}
NO_COLUMN = "none"
MAX_CLASSES = 20
VAGUE = ("gold", "quality", "paraphrase", "duplicate")
OUR_SCORE = re.compile(r"-?\d+[.,]\d{5,6}")
NOT_A_SCORE = re.compile(
    "(id|idx|index|year|date|len|length|count|words|tokens|chars|fold)$|^(n|no|nr|row|unnamed0|indexlevel0)$"
)

log = logging.getLogger(__name__)


class GoldColumns(NamedTuple):
    score: Column | None
    label: Column | None  # without `score`, it may yet turn out to hold scores
    split: Column | None


def find_gold_columns(file: PairFile) -> GoldColumns:
    """By the user's word, else by a usual name, else as the only column whose values fit."""
    name, layout = file.sheet.name, file.layout
    given = {
        role: file.survey[file.column(word)]
        for role, word in {"score": layout.score, "label": layout.label, "split": layout.split}.items()
        if word and (word != NO_COLUMN or word in file.columns)
    }
    taken = {file.first, file.second, *file.reserved, *(column.number - 1 for column in given.values())}
    free = [column for index, column in enumerate(file.survey) if index not in taken]
    for column in _predictions(free):
        log.warning(
            "%s: %s looks like dlstm's own output, so it is not taken for gold. If it is, name it",
            name,
            column,
        )
        free.remove(column)

    def find(role: str, *ranks: Callable[[Column], object]) -> Column | None:
        if getattr(layout, role):
            return given.get(role)
        for fits in ranks:
            if len(found := [column for column in free if _values(column) and fits(column)]) > 1:
                raise DlstmError(
                    f"{name}: the {role} could be {' or '.join(map(str, found))}. "
                    f"Name it with --{role}, by name or number."
                )
            if found:
                free.remove(found[0])
                return found[0]
        return None

    split = find(
        "split", *_named(SPLIT_NAMES), lambda column: set(map(normal, _values(column))) <= SPLITS.keys()
    )
    # `gold` and `paraphrase` may as well name a column of sentences.
    score = find(
        "score",
        *_named([SCORE_NAMES], lambda column: _is_numeric(column) or normal(column.name) not in VAGUE),
    )
    label = find(
        "label",
        *_named(LABEL_NAMES[:-1]),
        *_named(LABEL_NAMES[-1:], lambda column: not (score and _is_graded(column))),
        lambda column: column.name in file.sheet.classes,
        lambda column: _has_usual_classes(column, are_enough=score is None),
    )
    if not score:
        # Beside labels in words, `label` is either the score or the same labels as numbers.
        is_spelt_out = label is not None and normal(label.name) in LABEL_NAMES[2]
        score = find(
            "score", *_named(LABEL_NAMES[-1:], lambda column: _is_numeric(column) and not is_spelt_out)
        )
    if not score and not layout.score:
        # An empty column of scores is not made up for by some other column of numbers.
        has_name = any(normal(column.name) in SCORE_NAMES - {*VAGUE} for column in free)
        numeric = [
            c for c in free if _could_be_scores(c) and bool(c.name) == file.has_header and not has_name
        ]
        if label and file.has_header:
            for column in numeric:
                log.warning("%s: if %s holds scores, name it with --score", name, column)
        elif score := find("score", numeric.__contains__):
            if label and not _is_graded(score):
                raise DlstmError(
                    f"{name}: {score} could hold scores or other numbers. Say --score {score.number} or --score none."
                )
            if file.has_header:
                log.warning(
                    "%s: %s is the only column that could hold scores, so it is taken for them", name, score
                )
    if not score and not label:
        gold = " An STS set needs its .gs. file beside it." if STS_INPUT_NAME.search(name) else ""
        raise DlstmError(
            f"{name}: no column of scores or labels was found among {', '.join(file.columns)}. "
            f"If one is there and filled in, name it with --score or --label, by name or number.{gold}"
        )
    if score and not label and _is_class_names(score, file):
        score, label = None, score
    if score:
        _refuse_split_decimals(file, score)
    for column in free:
        is_rival = normal(column.name) in LABEL_NAMES[-1] and _is_graded(column)
        if is_rival and not (layout.score or layout.label):
            raise DlstmError(f"{name}: the score could be {score} or {column}. Name it with --score.")
    return GoldColumns(score, label, split)


def _predictions(columns: Sequence[Column]) -> list[Column]:
    """As `score` and `explain` add them: the scores have six decimals, and the labels follow."""
    for column, following in zip(columns, [*columns[1:], None], strict=False):
        values = _values(column)
        is_precise = 2 * sum(bool(OUR_SCORE.fullmatch(value)) for value in values) >= len(values) > 0
        if column.name.replace("predicted_", "") == "relatedness" and is_precise:
            has_labels = following and following.name.replace("predicted_", "") == "entailment"
            return [column, following] if following and has_labels else [column]
    return []


def _named(
    ranks: Sequence[Collection[str]], fits: Callable[[Column], bool] = lambda _: True
) -> list[Callable[[Column], bool]]:
    def among(names: Collection[str]) -> Callable[[Column], bool]:
        return lambda column: normal(column.name) in names and fits(column)

    return list(map(among, ranks))


def _values(column: Column) -> list[str]:
    return list(itertools.filterfalse(is_missing, column.values))


def _is_numeric(column: Column) -> bool:
    """Mostly, so that a slip in one cell is reported and does not hide the column."""
    values = _values(column)
    numbers = sum(number(value) is not None for value in values)
    return column.is_mostly(column.numbers) or 2 * numbers > len(values)


def _is_graded(column: Column) -> bool:
    numbers = {number(value) or 0.0 for value in _values(column)}
    return len(numbers) > MAX_CLASSES or not all(value.is_integer() for value in numbers)


def _has_usual_classes(column: Column, are_enough: bool) -> bool:
    """Entailment's three, or, where there are no scores, any that have a known order."""
    names, ranks = set(map(normal, _values(column))), set(map(class_rank, _values(column)))
    is_ordered = len(ranks) > 1 and None not in ranks and not _is_numeric(column)
    return 2 * len(names & NLI_LABELS) > len(names) or (are_enough and is_ordered)


def _is_class_names(column: Column, file: PairFile) -> bool:
    values = _values(column)
    is_words = all(number(value) is None for value in values) and 2 <= len(set(map(normal, values))) <= 3
    return is_words or (column.name in file.sheet.classes and not file.layout.score)


def _could_be_scores(column: Column) -> bool:
    values = _values(column)
    if not values or not _is_numeric(column) or NOT_A_SCORE.search(normal(column.name)):
        return False
    numbers = [value for value in map(number, values) if value is not None]
    if not all(value.is_integer() for value in numbers):
        return True
    are_distinct = len(values) == min(column.filled, KEPT_VALUES) > 5
    is_id = are_distinct and (sorted(numbers) == numbers or max(numbers) > 100)
    return not is_id and not all(1900 <= year < 2100 for year in numbers)


def _refuse_split_decimals(file: PairFile, score: Column) -> None:
    """Without quotes, 3,4 is two cells. Rows with a whole score, or with a note, then differ in length."""
    after = file.survey[score.number] if score.number < len(file.survey) else None
    is_whole = all(value.lstrip("-").isdecimal() for value in _values(score))
    if not after or file.sheet.delimiter != "," or not is_whole:
        return
    is_for_words = re.search("comment|note|remark", normal(after.name))
    if (file.is_ragged or is_for_words) and after.is_mostly(after.numbers):
        for row in file.rows():
            whole, fraction = row.cells[score.number - 1 : after.number]
            if whole and fraction and fraction.isdecimal():
                raise DlstmError(
                    f"{file.sheet.where(row.line)}: {whole},{fraction} looks like a score with a decimal comma, which "
                    f"splits it between {score} and {after}. Write it like {whole}.{fraction}; or, if the cells are "
                    f"right, remove {after}."
                )

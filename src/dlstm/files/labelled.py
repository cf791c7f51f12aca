"""A user's files as pairs with scores and labels."""

import logging
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from dlstm.files import gold
from dlstm.files.gold_columns import SPLITS, find_gold_columns
from dlstm.files.limits import check_length
from dlstm.files.names import LABEL_NAMES, normal
from dlstm.files.pair_file import PairFile
from dlstm.files.sheet import as_text
from dlstm.support.errors import DlstmError
from dlstm.text.cells import is_missing
from dlstm.text.pairs import Pair, tidy

log = logging.getLogger(__name__)


class Entry(NamedTuple):
    """A row's texts. A score or a label is None where the file has no such column."""

    where: str
    id: str
    first: str
    second: str
    score: str | None
    label: str | None
    split: str


class Labelled:
    """The rows of one or more files. What a column means is decided over all of them together."""

    def __init__(self, files: Iterable[tuple[str, PairFile]]) -> None:
        """Each file comes with the split of those of its rows that name none."""
        self.entries: list[Entry] = []
        self.left_out = 0
        self.label_column = ""  # its name, if that leaves open whether it holds scores or classes
        self.is_nli = self.has_decimal_commas = False
        for split, file in files:
            if not (entries := list(self._entries(file, split))):
                raise DlstmError(f"{file.sheet.name} has no row with two sentences. Add a row for each pair.")
            self.entries += entries
        self._settle_label_column()
        advice = {"score": "Give them to all", "label": "Give them to all, or say --label none"}
        for role in advice:
            kinds = {getattr(entry, role) is None: entry.where.rpartition(",")[0] for entry in self.entries}
            if len(kinds) > 1:
                raise DlstmError(f"{kinds[False]} has {role}s and {kinds[True]} has none. {advice[role]}.")

    @property
    def has_scores(self) -> bool:
        return any(entry.score is not None for entry in self.entries)

    def pairs(self, needs_labels: bool) -> Iterator[tuple[Entry, Pair]]:
        """Those that are complete. Without scores in the files, a pair's score is NaN."""
        written = ((own.score, own) for own in self.entries if own.score and not is_missing(own.score))
        scores = gold.read_scores(first_places(written), self.has_decimal_commas)
        labels = gold.read_labels(Counter(entry.label for entry in self.entries if entry.label is not None))
        sizes = Counter(labels[entry.label] for entry in self.entries if entry.label is not None)
        for entry in self.entries:
            label = None if entry.label is None else labels[entry.label]
            if label and sizes[label] == 1 and len(self.entries) > 3 * len(sizes):
                log.warning(
                    "%s: no other pair has the label %.60r. Mend it, if it is a slip", entry.where, label
                )
            if entry.score is not None and entry.score not in scores:
                log.warning("%s: left out, since it has no score", entry.where)
            elif not label and entry.score is None:
                log.warning("%s: left out, since it has no label", entry.where)
            elif not label and entry.label is not None and needs_labels:
                log.warning(
                    "%s: left out, since it has no label. --label none trains on scores alone", entry.where
                )
            else:
                score = scores.get(entry.score or "", math.nan)
                yield entry, Pair(entry.id, entry.first, entry.second, score, label)
                continue
            self.left_out += 1

    def _entries(self, file: PairFile, default_split: str) -> Iterator[Entry]:
        name = file.sheet.name
        if next(file.rows(), None) is None:
            raise DlstmError(f"{name} has a header and no pairs. Add a row for each pair.")
        columns = find_gold_columns(file)
        classes = file.sheet.classes.get(columns.label.name, []) if columns.label else []
        class_names = {str(number): label for number, label in enumerate(classes)}
        is_settled = columns.score or classes or file.layout.label
        for role, column in columns._asdict().items():
            if column and role == "label" and not is_settled and normal(column.name) in LABEL_NAMES[-1]:
                self.label_column, role = column.name, "score or label"
            if column:
                log.info("%s: the %s is taken from %s", name, role, column)
        self.is_nli |= normal(file.columns[file.first]) == "premise"
        self.has_decimal_commas |= file.sheet.delimiter == ";"
        for row in file.rows():
            where = file.sheet.where(row.line)
            if fault := file.fault(row):
                log.warning("%s: left out, since %s", where, fault)
                self.left_out += 1
                continue
            first, second = map(tidy, file.sentences(row))
            for sentence in first, second:
                check_length(sentence, where)
            score, label, split = (
                as_text(row.cells[column.number - 1]) if column else None for column in columns
            )
            if split == "":
                log.warning("%s: it names no split, so it goes to %s", where, default_split)
            elif split and normal(split) not in SPLITS:
                raise DlstmError(
                    f"{where}: the split {split!r} is not one of train, dev and test. Mend it, or say --split none."
                )
            split = SPLITS.get(normal(split), default_split)
            label = label and class_names.get(label, label)
            yield Entry(where, f"{Path(name).name}:{row.line}", first, second, score, label, split)

    def _settle_label_column(self) -> None:
        """Hugging Face's `label` holds scores in one data set, and numbered classes in the next."""
        if not self.label_column:
            return
        written = [(own.label, own.where) for own in self.entries if own.score is None and own.label]
        counts = Counter(gold.number(label) for label, _ in written if not is_missing(label))
        values = counts.keys() - {None}
        if 2 * counts[None] >= counts.total():  # words
            return
        if values <= {-1, 0, 1, 2} and 2 in values:
            if self.is_nli or -1 in values:
                return
            where = next(where for label, where in written if gold.number(label) == 2)
            raise DlstmError(
                f"{where}: the values 0, 1 and 2 could be scores or classes. "
                f"Say --score {self.label_column} or --label {self.label_column}."
            )
        hidden = -1 if values == {-1, 0, 1} else math.nan  # of two classes, and -1 for no label
        self.entries = [
            entry._replace(score="" if gold.number(entry.label) == hidden else entry.label, label=None)
            if entry.score is None and entry.label is not None
            else entry
            for entry in self.entries
        ]


def first_places(values: Iterable[tuple[str | None, Entry]]) -> dict[str, str]:
    """Where each value first stands."""
    places: dict[str, str] = {}
    for value, entry in values:
        places.setdefault(value or "", entry.where)
    return places


def scorer_of_labels(read: Sequence[tuple[Entry, Pair]]) -> Callable[[Pair], Pair]:
    """For files with labels alone."""
    scores = gold.class_scores(first_places((pair.entailment, entry) for entry, pair in read))
    return lambda pair: replace(pair, score=scores[pair.entailment or ""])


def describe_stray_score(read: Sequence[tuple[Entry, Pair]]) -> str | None:
    scores = {pair.score for _, pair in read}
    if not (stray := set(gold.stray_scores(scores))):
        return None
    entry, usual = next(entry for entry, pair in read if pair.score in stray), scores - stray
    return (
        f"{entry.where}: the score {entry.score} lies far from the others, which run from {min(usual):g} to "
        f"{max(usual):g}. Mend it, or leave the cell empty if it stands for no score"
    )

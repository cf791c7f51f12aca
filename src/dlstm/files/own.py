"""A user's own pairs or alignments: all of a file's, or as training, development and test splits."""

import itertools
import logging
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import fields, replace
from pathlib import Path

from dlstm.files.gold_columns import NO_COLUMN
from dlstm.files.labelled import Entry, Labelled, describe_stray_score, scorer_of_labels
from dlstm.files.opening import read_sheet, rereadable, sts_set, with_scores
from dlstm.files.pair_file import PairFile
from dlstm.files.settings import OwnSettings
from dlstm.files.sheet import Layout
from dlstm.support.errors import DlstmError
from dlstm.support.messages import summed_up
from dlstm.text.chunked import ChunkedPair, split_off
from dlstm.text.pairs import SPLITS, Pair, pair_key, without_overlap
from dlstm.text.wa import read_wa, with_linked_chunks

Own = tuple[dict[str, list[Pair]], tuple[float, float], dict[str, int]]
MIN_PAIRS = 3  # in each split; a correlation needs that many
FEWEST_TRAINING_PAIRS = 10  # cross-validation needs a few in each fold

log = logging.getLogger(__name__)


@contextmanager
def open_gold(path: Path, layout: Layout) -> Iterator[PairFile]:
    with with_scores(path) as (file, name), summed_up():
        layout = replace(layout, split=NO_COLUMN)
        yield PairFile(read_sheet(file, name, layout), layout)


def gold_pairs(file: PairFile) -> list[Pair]:
    """With the scores as written, and labels where it has them. Labels alone give scores from 0 to 1."""
    labelled, name, layout = Labelled([("test", file)]), file.sheet.name, file.layout
    read = list(labelled.pairs(needs_labels=False))
    pairs = [pair for _, pair in read]
    if not pairs:
        raise DlstmError(f"{name} has no pair with a score or a label. Give a file that has them.")
    if not labelled.has_scores:
        pairs = list(map(scorer_of_labels(read), pairs))
    elif stray := describe_stray_score(read):
        if not layout.score:
            raise DlstmError(f"{stray}. If it is right, name its column with --score.")
        log.warning("%s", stray)
    if len(pairs) > 1 and len({pair.score for pair in pairs}) == 1:
        raise DlstmError(f"{name}: every score is {pairs[0].score:g}. Give a file whose scores differ.")
    return pairs


def read_own(settings: OwnSettings) -> Own:
    """The splits, the range of the scores, and counts worth reporting."""
    paths = [(split, Path(file)) for split in SPLITS for file in getattr(settings, split)]
    for split, path in paths:
        if sts_set(path):  # the workflow would not notice a change to the other file
            raise DlstmError(
                f"own.{split} names {path}, one of an STS set's two files. "
                f"Join them with: dlstm init NEW_FOLDER --data {path}"
            )
    with ExitStack() as cleanup:
        files = [(split, *cleanup.enter_context(rereadable(path))) for split, path in paths]
        return split_files(files, settings)


@summed_up()
def split_files(files: Sequence[tuple[str, Path, str]], settings: OwnSettings) -> Own:
    """As `read_own`, from plain files, each with its split and its name for messages."""
    layout = Layout(**{field.name: getattr(settings, field.name) for field in fields(Layout)})
    labelled = Labelled(
        (split, PairFile(read_sheet(file, name, layout), layout)) for split, file, name in files
    )
    read = list(labelled.pairs(needs_labels=True))
    splits = {split: [pair for entry, pair in read if entry.split == split] for split in SPLITS}
    names = {split: " and ".join(name for role, _, name in files if role == split) for split in SPLITS}
    for split in sorted({"train"} | {entry.split for entry in labelled.entries}, reverse=True):
        _refuse_if_uniform(split, splits[split], labelled.has_scores, names[split] or names["train"])
    if labelled.has_scores:
        _check_range(read, settings.score_range)

    wanted = {"test": settings.test_share, "dev": settings.dev_share}
    _split_off(splits, {name: share for name, share in wanted.items() if not splits[name]}, settings.seed)
    for name, pairs in splits.items():
        if len(pairs) < MIN_PAIRS:
            raise DlstmError(
                f"The {name} split has {len(pairs)} pairs and needs at least {MIN_PAIRS}. Give more pairs."
            )
    if not labelled.has_scores:
        scored = scorer_of_labels(read)
        splits = {name: list(map(scored, pairs)) for name, pairs in splits.items()}
        if settings.score_range not in (None, [0, 1]):
            raise DlstmError("Labels alone give scores from 0 to 1. Leave out --score-range.")
    if len({pair.entailment for pair in splits["train"]} - {None}) == 1:
        log.warning("Every training pair has the same entailment label, so the labels are not used")
        splits = {name: [replace(pair, entailment=None) for pair in pairs] for name, pairs in splits.items()}
    shared = len(splits["train"]) - len(without_overlap(splits["train"], splits["dev"] + splits["test"]))
    warn_of_overlap(shared)
    scores = [pair.score for pairs in splits.values() for pair in pairs]
    low, high = settings.score_range or (min(scores), max(scores))
    return splits, (low, high), {"incomplete_rows": labelled.left_out, "train_pairs_also_held_out": shared}


def warn_of_overlap(count: int) -> None:
    if count:
        log.warning(
            "%d training pairs also occur in your development or test split, which flatters the scores", count
        )


def _refuse_if_uniform(split: str, pairs: Sequence[Pair], has_scores: bool, name: str) -> None:
    """A published test file often has -1 for every score."""
    values = {f"{pair.score:g}" if has_scores else pair.entailment for pair in pairs}
    role = "score" if has_scores else "label"
    if len(values) > 1:
        return
    found = f"every {split} {role} is {values.pop()}" if values else f"no {split} pair is left with a {role}"
    if split == "train":
        raise DlstmError(
            f"{name}: {found}. Give training pairs with at least two different {role}s. "
            "If a column puts them in another split, say --split none."
        )
    raise DlstmError(
        f"{name}: {found}, so nothing can be measured on them. Leave out --{split}, or these rows, "
        "and a share of the training pairs takes their place."
    )


def _check_range(read: Sequence[tuple[Entry, Pair]], score_range: Sequence[float] | None) -> None:
    if score_range:
        for entry, pair in read:
            if not score_range[0] <= pair.score <= score_range[1]:
                raise DlstmError(
                    f"{entry.where}: the score {entry.score} is outside the score range {score_range}. "
                    "Mend one of them."
                )
    elif stray := describe_stray_score(read):
        scores = [pair.score for _, pair in read]
        raise DlstmError(f"{stray}. If it is right, say --score-range {min(scores):.15g} {max(scores):.15g}.")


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


def is_wa(path: Path) -> bool:
    return path.suffix.lower() == ".wa"


def read_own_alignments(settings: OwnSettings) -> dict[str, list[ChunkedPair]]:
    """Each side of a link is taken for a chunk. The pairs are numbered anew, since two files may share ids."""
    numbers = itertools.count(1)
    splits = {
        split: [
            replace(_checked(pair, name), id=str(next(numbers)))
            for name in getattr(settings, split)
            for pair in read_wa(Path(name))
        ]
        for split in SPLITS
    }
    for split, share in {"test": settings.test_share, "dev": settings.dev_share}.items():
        if not splits[split]:
            splits["train"], splits[split] = split_off(splits["train"], share, settings.seed)
    if (count := sum(bool(pair.aligned) for pair in splits["train"])) < FEWEST_TRAINING_PAIRS:
        raise DlstmError(
            f"{count} training pairs have links, and the aligners need {FEWEST_TRAINING_PAIRS}. Give more pairs."
        )
    held_out = {pair_key(*pair.texts) for pair in splits["dev"] + splits["test"]}
    warn_of_overlap(sum(pair_key(*pair.texts) in held_out for pair in splits["train"]))
    return splits


def _checked(pair: ChunkedPair, file: str) -> ChunkedPair:
    for side, (name, tokens) in enumerate(zip(("first", "second"), pair.tokens, strict=True)):
        where = f"{file}, pair {pair.id}: the {name} sentence"
        if not all(tokens):
            raise DlstmError(
                f"{where} is empty, or has two spaces in a row. Put one space between its tokens."
            )
        last = max((index for link in pair.links for index in link.sides[side]), default=0)
        if last >= len(tokens):
            raise DlstmError(
                f"{where} has {len(tokens)} tokens, and a link names token {last + 1}. Mend the link."
            )
    return with_linked_chunks(pair)

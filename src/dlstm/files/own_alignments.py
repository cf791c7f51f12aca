"""A user's own .wa files, as training, development and test splits for the aligners."""

import itertools
from dataclasses import replace
from pathlib import Path

from dlstm.corpora.chunked import ChunkedPair, split_off
from dlstm.corpora.pairs import SPLITS, pair_key
from dlstm.corpora.wa import read_wa, with_linked_chunks
from dlstm.files.own import warn_of_overlap
from dlstm.support.errors import DlstmError
from dlstm.support.params import OwnSettings

FEWEST_TRAINING_PAIRS = 10  # cross-validation needs a few in each fold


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
        if (last := max((index for link in pair.links for index in link.sides[side]), default=0)) >= len(
            tokens
        ):
            raise DlstmError(
                f"{where} has {len(tokens)} tokens, and a link names token {last + 1}. Mend the link."
            )
    return with_linked_chunks(pair)

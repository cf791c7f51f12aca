"""The further test sets that params.yaml lists: public ones by name, and any file of pairs."""

import math
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dlstm.evaluation import check_gold
from dlstm.files.own import gold_pairs, open_gold
from dlstm.files.sheet import Layout
from dlstm.lab.corpora.download import fetch_all, pinned_sources
from dlstm.lab.corpora.general import read_stsb
from dlstm.lab.corpora.semeval import read_sts
from dlstm.lab.corpora.settings import PUBLIC_TEST_SETS
from dlstm.support.errors import DlstmError
from dlstm.text.pairs import SICK_RANGE, Pair, gold_scores


def read_public(name: str, timeout: float, retries: int) -> list[Pair]:
    """A year of STS has all its parts together."""
    manifest, prefix = PUBLIC_TEST_SETS[name]
    with tempfile.TemporaryDirectory() as scratch:
        fetch_all(pinned_sources(manifest, [prefix]), folder := Path(scratch, "raw"), timeout, retries)
        if name == "stsb":
            return read_stsb(folder / prefix)
        return [
            pair
            for file in sorted(folder.glob(f"{prefix}*.input.*"))
            for pair in read_sts(file, SICK_RANGE)[0]
        ]


def read_file(entry: str, columns: Mapping[str, str | None]) -> list[Pair]:
    """By the columns that `own` names if the file has them, and otherwise by their usual names."""
    path = Path(entry)
    named: dict[str, Any] = {role: name for role, name in columns.items() if name and not name.isdecimal()}
    try:
        pairs = _read(path, Layout(**named))
    except DlstmError:
        if not named:
            raise
        pairs = _read(path, Layout())
    pairs = [pair for pair in pairs if not math.isnan(pair.score)]
    try:
        check_gold(gold_scores(pairs))
    except DlstmError as error:
        raise DlstmError(f"test_sets in params.yaml lists {path}. {error}") from error
    return pairs


def _read(path: Path, layout: Layout) -> list[Pair]:
    with open_gold(path, layout) as file:
        return gold_pairs(file)

"""SemEval's STS sets come as two files: the sentences, and their scores line by line."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dlstm.support.errors import DlstmError
from dlstm.tabular.decoding import read_lines
from dlstm.tabular.opening import rereadable


def sts_set(path: Path) -> tuple[Path, Path] | None:
    """STS.input.NAME.txt and STS.gs.NAME.txt, if `path` is one of them and the other lies beside it."""
    inputs = path.parent / path.name.replace(".gs.", ".input.")
    gold = path.parent / inputs.name.replace(".input.", ".gs.")
    return (inputs, gold) if inputs != gold and inputs.is_file() and gold.is_file() else None


@contextmanager
def with_scores(path: Path) -> Iterator[tuple[Path, str]]:
    """As `rereadable`, but an STS set's two files become one of JSON Lines, with the same line numbers."""
    if not (files := sts_set(path)):
        with rereadable(path) as plain:
            yield plain
        return
    path, gold = files
    with rereadable(path) as first, rereadable(gold) as second:
        lines, scores = read_lines(*first), read_lines(*second)
    count = max(
        (number for own in (lines, scores) for number, line in enumerate(own, 1) if line.strip()), default=0
    )
    if min(len(lines), len(scores)) < count:
        raise DlstmError(
            f"{path} has {len(lines)} lines and {gold} has {len(scores)}. Give each pair a line in both, "
            "an empty one where it has no score."
        )
    with tempfile.TemporaryDirectory() as folder:
        with (joined := Path(folder, "joined")).open("w", encoding="utf-8") as stream:
            for line, score in zip(lines[:count], scores[:count], strict=True):
                one, other, *_ = *line.split("\t"), ""  # notes on the sources may follow
                row = {"sentence1": one, "sentence2": other, "score": score}
                print(json.dumps(row, ensure_ascii=False), file=stream)
        yield joined, str(path)

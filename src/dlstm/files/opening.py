"""Open a file or standard input, whatever its format. The content decides, not the name."""

import gzip
import json
import os
import re
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from dlstm.files.binary import read_parquet, read_xlsx
from dlstm.files.delimited import read_delimited
from dlstm.files.json_rows import read_json
from dlstm.files.limits import MAX_JSON, check_expansion
from dlstm.files.sheet import Layout, Sheet
from dlstm.support.errors import DlstmError
from dlstm.support.files import note_input
from dlstm.text.decoding import TextFile, read_lines

STANDARD_STREAM = Path("-")
BLOCK = 2**20  # bytes
# Not `[ A cat ] [ sits ]`, which is a sentence in chunks, even with a quote for its first token.
JSON_START = re.compile(
    r'\s*(\[\s*)?\{\s*["}]|\s*\[\s*\[\s*["\d]|\s*\[\s*("([^"\\\t]|\\.)*"|\d+)\s*,\s*["\d]'
)


@contextmanager
def rereadable(path: Path) -> Iterator[tuple[Path, str]]:
    """A plain file with the content of `path`, which may be a pipe or gzipped, and its name for messages."""
    name = "standard input" if path == STANDARD_STREAM else str(path)
    with ExitStack() as cleanup:

        def spool(stream: IO[bytes] | gzip.GzipFile, compressed: Path | None = None) -> Path:
            copy, unbroken = Path(cleanup.enter_context(tempfile.TemporaryDirectory()), "input"), 0
            with copy.open("wb") as target:
                while block := stream.read(BLOCK):
                    target.write(block)
                    unbroken = 0 if b"\n" in block or b"\r" in block else unbroken + len(block)
                    if compressed:
                        check_expansion(target.tell(), compressed, name)
                    if unbroken > 4 * MAX_JSON:  # bytes; it may never end
                        raise DlstmError(
                            f"{name} has a line that is far over the limit. Give a line to each pair."
                        )
            return copy

        try:
            note_input(os.fstat(0) if path == STANDARD_STREAM else path.stat())
            if path == STANDARD_STREAM:
                path = spool(sys.stdin.buffer)
            elif not path.is_file():
                path = spool(cleanup.enter_context(path.open("rb")))
            if _magic(path).startswith(b"\x1f\x8b"):
                path = spool(cleanup.enter_context(gzip.open(path)), path)
        except (OSError, EOFError, zlib.error) as error:
            raise DlstmError(
                f"Cannot read {name}: {getattr(error, 'strerror', None) or error}. Check the path and the file."
            ) from error
        yield path, name


def read_sheet(file: Path, name: str, layout: Layout) -> Sheet:
    """`file` and `name` are what `rereadable` gives."""
    found = read_typed(file, name, layout)
    return found if isinstance(found, Sheet) else read_delimited(found, layout)


def read_typed(
    file: Path, name: str, layout: Layout, prefix: str = "", usual_sheet: str | None = None
) -> Sheet | TextFile:
    """Text that is not JSON comes back unread. `prefix` is that of the file's options, as in --query-sheet."""
    magic = _magic(file)
    if magic == b"PAR1":
        return read_parquet(file, name)
    if magic == b"PK\x03\x04":
        return read_xlsx(file, name, layout, prefix, usual_sheet)
    if magic == b"\xd0\xcf\x11\xe0":
        raise DlstmError(f"{name} is an old .xls or a password-protected workbook. Save it as .xlsx or CSV.")
    text = TextFile(file, name)
    is_meant_as_json = name.lower().endswith(".json") and text.start.lstrip().startswith(tuple("[{/`"))
    if JSON_START.match(text.start) or is_meant_as_json or name.lower().endswith((".jsonl", ".ndjson")):
        return read_json(text, layout)
    return text


def _magic(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(4)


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
    filled = (number for own in (lines, scores) for number, line in enumerate(own, 1) if line.strip())
    count = max(filled, default=0)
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

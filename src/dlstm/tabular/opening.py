"""Open a file or standard input, whatever its format. The content decides, not the name."""

import gzip
import re
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from dlstm.support.errors import DlstmError
from dlstm.tabular.binary import read_parquet, read_xlsx
from dlstm.tabular.decoding import BLOCK, TextFile
from dlstm.tabular.delimited import read_delimited
from dlstm.tabular.json_rows import read_json
from dlstm.tabular.limits import MAX_JSON, check_expansion
from dlstm.tabular.sheet import Layout, Sheet

STANDARD_STREAM = Path("-")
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
    magic = _magic(file)
    if magic == b"PAR1":
        return read_parquet(file, name)
    if magic == b"PK\x03\x04":
        return read_xlsx(file, name, layout)
    if magic == b"\xd0\xcf\x11\xe0":
        raise DlstmError(f"{name} is an old .xls or a password-protected workbook. Save it as .xlsx or CSV.")
    text = TextFile(file, name)
    is_meant_as_json = name.lower().endswith(".json") and text.start.lstrip().startswith(tuple("[{/`"))
    if JSON_START.match(text.start) or is_meant_as_json or name.lower().endswith((".jsonl", ".ndjson")):
        return read_json(text, layout)
    return read_delimited(text, layout)


def _magic(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(4)

"""Open a file or standard input, whatever its format. The content decides, not the name."""

import gzip
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from dlstm.support.errors import DlstmError
from dlstm.tabular.decoding import open_text
from dlstm.tabular.delimited import read_delimited
from dlstm.tabular.sheet import Layout, Sheet
from dlstm.tabular.typed import read_json_array, read_json_lines, read_parquet, read_xlsx

STANDARD_STREAM = Path("-")


@contextmanager
def rereadable(path: Path) -> Iterator[tuple[Path, str]]:
    """A plain file with the content of `path`, which may be a pipe or gzipped, and its name for messages."""
    name = "standard input" if path == STANDARD_STREAM else str(path)
    with ExitStack() as cleanup:

        def spool(stream: IO[bytes] | gzip.GzipFile) -> Path:
            copy = Path(cleanup.enter_context(tempfile.TemporaryDirectory()), "input")
            with copy.open("wb") as target:
                shutil.copyfileobj(stream, target)
            return copy

        try:
            if path == STANDARD_STREAM:
                path = spool(sys.stdin.buffer)
            elif not path.is_file():
                path = spool(cleanup.enter_context(path.open("rb")))
            if _magic(path).startswith(b"\x1f\x8b"):
                path = spool(cleanup.enter_context(gzip.open(path)))
        except (OSError, EOFError, zlib.error) as error:
            raise DlstmError(
                f"Cannot read {name}: {getattr(error, 'strerror', None) or error}. Check the path and the file."
            ) from error
        yield path, name


@contextmanager
def open_sheet(path: Path, layout: Layout) -> Iterator[Sheet]:
    with rereadable(path) as (file, name), ExitStack() as cleanup:
        magic = _magic(file)
        if magic == b"PAR1":
            yield read_parquet(file, name)
        elif magic == b"PK\x03\x04":
            yield read_xlsx(file, name, layout, cleanup)
        elif magic == b"\xd0\xcf\x11\xe0":
            raise DlstmError(
                f"{name} is an old .xls or a password-protected workbook. Save it as .xlsx or CSV."
            )
        else:
            with open_text(file) as stream:
                start = stream.buffer.read(4096).decode(stream.encoding, "ignore")
            if re.match(r'\s*\[\s*\{\s*"', start):
                yield read_json_array(file, name)
            elif re.match(r'\s*\{\s*"', start) or path.suffix.lower() in (".jsonl", ".ndjson"):
                yield read_json_lines(file, name)
            else:
                yield read_delimited(file, name, layout)


def _magic(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(4)

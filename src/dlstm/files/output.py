"""Where results go: standard output, a pipe or a device, or a file that only a complete one replaces."""

import logging
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from dlstm.files.opening import STANDARD_STREAM
from dlstm.files.pair_file import PairFile
from dlstm.files.writing import survives
from dlstm.support.errors import DlstmError
from dlstm.support.files import atomic

log = logging.getLogger(__name__)


def output_format(output: Path | None, default: str, allowed: Collection[str]) -> str:
    if output is None or output == STANDARD_STREAM:
        return default
    if output.suffix.lower() in allowed and not output.is_dir():
        return output.suffix.lower()
    if _is_stream(output):
        return default
    raise DlstmError(
        f"{output}: an output is a file whose extension names its format, one of {', '.join(allowed)}."
    )


@contextmanager
def opened(output: Path | None) -> Iterator[IO[bytes]]:
    if output is None or output == STANDARD_STREAM:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    try:
        if _is_stream(output):
            # By way of a file, since some writers seek, and so that a failure sends nothing.
            with output.open("ab") as target, tempfile.TemporaryFile() as stream:
                yield stream
                stream.seek(0)
                shutil.copyfileobj(stream, target)
        else:
            with atomic(output) as partial, partial.open("wb") as stream:
                yield stream
    except OSError as error:
        raise DlstmError(
            f"Cannot write {output}: {error.strerror}. Check the folder, and close the file if it is open."
        ) from error
    log.info("Wrote %s", output)


def protect_input(path: Path, *outputs: Path | None) -> None:
    """For results that do not hold the input's cells. None is standard output."""
    for output in outputs:
        if _is_same_file(path, output):
            raise _would_lose(output, "its content")


def protect_cells(path: Path, file: PairFile, output: Path | None, suffix: str) -> None:
    """For results that hold the rows of `file`. They may replace it if nothing of it is lost."""
    if not _is_same_file(path, output):
        return
    if output is None or output == STANDARD_STREAM or _is_stream(output):
        raise _would_lose(output, "its content")
    if lost := file.sheet.beyond_rows or ("its title" if file.titles else ""):
        raise _would_lose(output, lost)
    if suffix == ".parquet" and file.sheet.schema:  # each column keeps its type
        return
    for row in file.sheet.rows():
        for cell in row.cells:
            if not survives(cell, suffix):
                raise _would_lose(output, f"the exact value of {cell!r:.60} in {file.sheet.unit} {row.line}")


def _would_lose(output: Path | None, what: str) -> DlstmError:
    return DlstmError(
        f"{output or 'Standard output'} is the input file, and writing to it would lose {what}. Write to another file."
    )


def _is_same_file(path: Path, output: Path | None) -> bool:
    source = _status(0 if path == STANDARD_STREAM else path)
    target = _status(1 if output is None or output == STANDARD_STREAM else output)
    return bool(source and target and stat.S_ISREG(source.st_mode) and os.path.samestat(source, target))


def _is_stream(output: Path) -> bool:
    """A pipe, a device, or a name such as /dev/stdout for a file that the shell has opened."""
    status = _status(output)
    if status is None or stat.S_ISDIR(status.st_mode):
        return False
    is_descriptor = output.absolute().parent.resolve().name == "fd" and output.name.isdecimal()
    if is_descriptor or not stat.S_ISREG(status.st_mode):
        return True
    return output.is_symlink() and _is_stream(output.parent / output.readlink())


def _status(file: Path | int) -> os.stat_result | None:
    try:
        return os.fstat(file) if isinstance(file, int) else file.stat()
    except OSError:
        return None

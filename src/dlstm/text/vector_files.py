"""Stream word2vec, GloVe and fastText files, one row at a time.

gensim's own loader holds the whole table, and fails on files without a header and on words with
spaces, which GloVe has.
"""

import io
import itertools
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import numpy as np
import smart_open

from dlstm.support.arrays import Array
from dlstm.support.errors import DlstmError

Row = tuple[str, Array]
Wanted = Callable[[str], bool]

BLOCK_BYTES = 2**20
FASTTEXT_MODEL_MAGIC = b"\xba\x16\x4f\x2f"
HEADER = re.compile(rb"(?:\xef\xbb\xbf)?\s*(\d+)[ \t]+(\d+)[ \t]*(?:\r\n|\n|\r)")
CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x1f]")
USUAL_DIMENSION = 300


def stream_vectors(path: Path, wanted: Wanted) -> Iterator[Row]:
    """The rows whose word is wanted, in file order. Bytes that are not UTF-8 never match a word."""
    try:
        with _open(path) as stream:
            head = stream.read(BLOCK_BYTES)
        with _open(path) as stream:
            yield from _rows(stream, head, wanted)
    except (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise DlstmError(
            f"Cannot read word vectors from {path}: {error}. Give a complete word2vec, GloVe or "
            "fastText text file, or a word2vec binary file. A compressed file needs its usual extension."
        ) from error


@contextmanager
def _open(path: Path) -> Iterator[IO[bytes]]:
    """The extension tells the compression. `vectors.zip/member.txt` names one file of an archive."""
    file, member = (path.parent, path.name) if path.parent.is_file() else (path, None)
    if not member and file.suffix.lower() != ".zip":
        with smart_open.open(file.absolute(), "rb") as stream:
            yield stream
        return
    with zipfile.ZipFile(file) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
        chosen = [name for name in names if member in (None, Path(name).name)]
        if len(chosen) != 1:
            raise ValueError(f"the archive holds {', '.join(names)}; name one as {file}/FILE")
        with archive.open(chosen[0]) as stream:
            yield stream


def _rows(stream: IO[bytes], head: bytes, wanted: Wanted) -> Iterator[Row]:
    if head.startswith(FASTTEXT_MODEL_MAGIC):
        raise ValueError("it is a fastText model; use the .vec file that comes with it")
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        return _text_rows(io.TextIOWrapper(stream, "utf-16"), wanted)
    if not CONTROL_BYTES.search(head) or _starts_with_text_row(head):
        return _text_rows(io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape"), wanted)
    if header := HEADER.match(head):
        stream.read(header.end())
        return _binary_rows(stream, int(header[2]), int(header[1]), wanted)
    # Nothing in a binary file without a header tells the dimension; a wrong one ends in an error.
    return _binary_rows(stream, USUAL_DIMENSION, None, wanted)


def _starts_with_text_row(head: bytes) -> bool:
    start = header.end() if (header := HEADER.match(head)) else 0
    return re.match(rb"\S+([ \t]+[-+0-9.eE]+){2,}[ \t]*\r?\n", head[start:]) is not None


def _text_rows(stream: IO[str], wanted: Wanted) -> Iterator[Row]:
    # Only ASCII blanks separate fields: a no-break space can be a word, or part of one.
    stripped = ((number, line.replace("\t", " ").strip(" \n")) for number, line in enumerate(stream, 1))
    lines = ((number, line) for number, line in stripped if line)
    first = next(lines, None)
    if first is None:
        raise ValueError("it is empty")
    if header := re.fullmatch(r"(\d+) +(\d+)", first[1]):
        promised, dimension = int(header[1]), int(header[2])
    else:
        promised = None
        dimension = len(list(itertools.takewhile(_is_number, reversed(first[1].split()[1:]))))
        lines = (line for line in itertools.chain([first], lines))
    if dimension == 0:
        raise ValueError(f"line {first[0]} is not a word followed by numbers")

    count = 0
    for number, line in lines:
        count += 1
        blanks = line.count(" ")
        if blanks != dimension and "  " in line:
            line = re.sub(" +", " ", line)
            blanks = line.count(" ")
        if blanks < dimension:
            raise ValueError(f"line {number} has {blanks} numbers, not {dimension}")
        word = line[: line.index(" ")] if blanks == dimension else line.rsplit(" ", dimension)[0]
        if count == 1 and blanks > dimension and _is_number(word.rpartition(" ")[2]):  # a wrong header
            raise ValueError(f"line {number} has {blanks} numbers, not {dimension}")
        if wanted(word):
            try:
                yield word, _finite(np.array(line[len(word) + 1 :].split(" "), dtype=np.float32))
            except ValueError as error:
                raise ValueError(f"line {number}: {error}") from error
    _check_count(count, promised)


def _binary_rows(stream: IO[bytes], dimension: int, promised: int | None, wanted: Wanted) -> Iterator[Row]:
    buffer, count = b"", 0
    while block := stream.read(BLOCK_BYTES):
        buffer, start = buffer + block, 0
        while (blank := buffer.find(b" ", start)) >= 0 and (end := blank + 1 + 4 * dimension) <= len(buffer):
            word = buffer[start:blank].lstrip(b"\n").decode("utf-8", "surrogateescape")
            if wanted(word):
                yield word, _finite(np.frombuffer(buffer, "<f4", dimension, blank + 1).copy())
            start, count = end, count + 1
        buffer = buffer[start:]
        if len(buffer) > BLOCK_BYTES:
            break
    if buffer.strip():
        raise ValueError(f"it is cut off after {count} words, or its vectors do not have {dimension} numbers")
    _check_count(count, promised)


def _check_count(count: int, promised: int | None) -> None:
    if promised is not None and count != promised:
        raise ValueError(f"its header promises {promised} words and it holds {count}")


def _finite(vector: Array) -> Array:
    if not np.isfinite(vector).all():
        raise ValueError("a vector holds NaN or infinity")
    return vector


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True

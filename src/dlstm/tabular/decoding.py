"""Text files in the encodings that editors and spreadsheets save."""

import codecs
from pathlib import Path
from typing import TextIO

from dlstm.support.errors import DlstmError

# UTF-32 first: its little-endian mark begins with that of UTF-16.
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
WINDOWS_FALLBACK = "dlstm-windows-1252"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    stray = error.object[error.start : error.end]
    # Windows-1252 leaves five bytes undefined; Latin-1 keeps them.
    return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in stray), error.end


codecs.register_error(WINDOWS_FALLBACK, _as_windows_1252)


def open_text(path: Path, newline: str | None = None) -> TextIO:
    """Open UTF-8, -16 or -32. Bytes that are not UTF-8 are read as Windows-1252."""
    try:
        with path.open("rb") as stream:
            head = stream.read(4096)
    except OSError as error:
        raise DlstmError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    encoding = next((name for mark, name in MARKS.items() if head.startswith(mark)), None)
    if encoding is None and b"\0" in head:
        even, odd = head[::2].count(0), head[1::2].count(0)
        if max(even, odd) < len(head) / 4 or min(even, odd) > len(head) / 16:
            raise DlstmError(f"{path} is not a text file. Save it as UTF-8 text.")
        encoding = "utf-16-le" if odd > even else "utf-16-be"
    if encoding is None:
        return path.open(encoding="utf-8-sig", errors=WINDOWS_FALLBACK, newline=newline)
    return path.open(encoding=encoding, newline=newline)


def read_lines(path: Path) -> list[str]:
    """Lines without their ends. Unlike `str.splitlines`, a form feed or U+2028 ends no line."""
    try:
        with open_text(path) as stream:
            return [line.removesuffix("\n") for line in stream]
    except UnicodeError as error:
        raise DlstmError(f"{path} is cut off or damaged ({error}). Save it again as UTF-8.") from error

"""The lines of a text file, in the encodings that editors and spreadsheets save."""

import logging
import math
import os
import re
from collections.abc import Iterator
from pathlib import Path

from dlstm.support.errors import DlstmError
from dlstm.support.files import note_input

MAX_LINE = 20_000_000  # characters
BLOCK = 2**20

log = logging.getLogger(__name__)


class TextFile:
    def __init__(self, path: Path, name: str) -> None:
        from charset_normalizer import from_bytes

        self.path, self.name = path, name
        sample = self._sample()
        unmarked = ["utf_16_le", "utf_16_be"] if b"\0" in sample else ["cp1252"]
        # No threshold, since odd symbols are still text.
        matches = from_bytes(
            sample, threshold=math.inf, cp_isolation=["utf_8", "utf_16", "utf_32", *unmarked]
        )
        # Windows-1252 fits nearly any bytes, and UTF-16 in the wrong byte order has no space or line end.
        best = min(
            matches,
            key=lambda m: (not m.bom, m.encoding == "cp1252", not re.search("[ \n]", str(m))),
            default=None,
        )
        if best is None or "\0" in str(best)[:4096]:
            raise DlstmError(
                f"{name} is not a text file: it has a NUL, or an unknown encoding. Save it as UTF-8 text."
            )
        if best.encoding == "cp1252":
            log.info(
                "%s is not UTF-8, so it is read as Windows-1252. If accents look wrong, save it as UTF-8",
                name,
            )
        self.encoding, self.start = best.encoding, str(best).lstrip("\ufeff")[:4096]

    def lines(self, longest: int = MAX_LINE) -> Iterator[str]:
        """With their ends. Unlike in `str.splitlines`, a form feed or U+2028 ends no line."""
        try:
            with self.path.open(encoding=self.encoding) as stream:
                for number, line in enumerate(iter(lambda: stream.readline(longest + 1), ""), 1):
                    if len(line) > longest:
                        raise DlstmError(
                            f"{self.name}, line {number} is over the limit of {longest:,} characters. "
                            "Put each pair or sentence on a line of its own."
                        )
                    yield line.removeprefix("\ufeff")  # on any line, since files get joined end to end
        except UnicodeError as error:
            raise DlstmError(
                f"{self.name} is cut off, or mixes encodings ({error}). Save it again as UTF-8."
            ) from error

    def _sample(self) -> bytes:
        """The first block that is not plain ASCII, wherever it lies, up to the end of a character."""
        try:
            with self.path.open("rb") as stream:
                note_input(os.fstat(stream.fileno()))
                first = block = stream.read(BLOCK)
                while block and block.isascii():
                    block = stream.read(BLOCK)
                parts = [block or first]
                while not parts[-1][-2:].isascii() and len(parts) < BLOCK:
                    parts.append(stream.read(4))
                return b"".join(parts)
        except OSError as error:
            raise DlstmError(f"Cannot read {self.name}: {error.strerror}. Check the path.") from error


def read_lines(path: Path, name: str | None = None) -> list[str]:
    """Without their ends. `name` stands for the file in messages."""
    return [line.removesuffix("\n") for line in TextFile(path, name or str(path)).lines()]

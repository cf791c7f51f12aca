"""The lines of a text file, in the encodings that editors and spreadsheets save."""

import logging
import math
from collections.abc import Iterator
from pathlib import Path

from dlstm.support.errors import DlstmError
from dlstm.support.files import note_input

MAX_LINE = 20_000_000  # characters
# By rank. The first two need a BOM, and the last three fit nearly any bytes.
ENCODINGS = {"utf_32": 0, "utf_16": 1, "utf_8": 2, "cp1252": 3, "utf_16_le": 4, "utf_16_be": 4}

log = logging.getLogger(__name__)


class TextFile:
    def __init__(self, path: Path, name: str) -> None:
        from charset_normalizer import from_path

        self.path, self.name = path, name
        try:
            note_input(path.stat())
            # No threshold, since odd symbols are still text.
            matches = from_path(
                path, threshold=math.inf, cp_isolation=list(ENCODINGS), preemptive_behaviour=False
            )
        except OSError as error:
            raise DlstmError(f"Cannot read {name}: {error.strerror}. Check the path.") from error
        texts = (match for match in matches if "\0" not in str(match)[:4096])
        if (match := min(texts, key=lambda match: ENCODINGS[match.encoding], default=None)) is None:
            raise DlstmError(
                f"{name} is not a text file: it has a NUL, or an unknown encoding. Save it as UTF-8 text."
            )
        if match.encoding == "cp1252":
            log.info(
                "%s is not UTF-8, so it is read as Windows-1252. If accents look wrong, save it as UTF-8",
                name,
            )
        self.encoding, self.start = match.encoding, str(match)[:4096].lstrip("\ufeff")

    def lines(self, longest: int = MAX_LINE) -> Iterator[str]:
        """With their ends. Unlike in `str.splitlines`, a form feed or U+2028 ends no line."""
        with self.path.open(encoding=self.encoding) as stream:
            for number, line in enumerate(iter(lambda: stream.readline(longest + 1), ""), 1):
                if len(line) > longest:
                    raise DlstmError(
                        f"{self.name}, line {number} is over the limit of {longest:,} characters. "
                        "Put each pair or sentence on a line of its own."
                    )
                yield line.removeprefix("\ufeff")  # on any line, since files get joined end to end


def read_lines(path: Path, name: str | None = None) -> list[str]:
    """Without their ends. `name` stands for the file in messages."""
    return [line.removesuffix("\n") for line in TextFile(path, name or str(path)).lines()]

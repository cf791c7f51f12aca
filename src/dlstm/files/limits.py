"""How large a sentence, a cell and a file may be. The limit for a line is in `decoding`."""

import re
from pathlib import Path

from dlstm.support.errors import DlstmError

MAX_CHARACTERS = 5000  # some 800 words; the longest sentence of SICK has 32
MAX_EXPLAINED_TOKENS = 300  # aligning compares every chunk with every other
MAX_CELL = 10_000_000  # characters; a column that we only pass through may be long
MAX_COLUMNS = 20_000  # a workbook has 16,384 at most
TITLE_ROWS = 100  # a header is looked for this far down
XLSX_ROWS, XLSX_COLUMNS = 2**20, 2**14
MAX_JSON = 100_000_000  # characters in one JSON value, which has to be held whole
FREE_EXPANSION = 150_000_000  # bytes
MAX_EXPANSION = 100  # a factor; real text shrinks to a third or a tenth
NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def check_length(sentence: str, where: str, longest: int = MAX_CHARACTERS) -> None:
    if NOT_TEXT.search(sentence):
        raise DlstmError(f"{where}: the sentence holds bytes that are not text. Give it as UTF-8.")
    if len(sentence) > longest:
        raise DlstmError(
            f"{where}: a sentence of {len(sentence):,} characters is over the limit of {longest:,}. "
            "Split the text into sentences; in a CSV file, also look for an unclosed quote."
        )


def check_explainable(sentence: str, where: str) -> None:
    check_length(sentence, where)
    if (count := len(re.findall(r"\w+|[^\w\s\[\]]", sentence))) > MAX_EXPLAINED_TOKENS:
        raise DlstmError(
            f"{where}: {count} words and punctuation marks are over the limit of "
            f"{MAX_EXPLAINED_TOKENS} for explaining. "
            "Split the text into sentences."
        )


def check_width(columns: int, where: str) -> None:
    if columns > MAX_COLUMNS:
        raise DlstmError(
            f"{where}: {columns:,} columns are over the limit of {MAX_COLUMNS:,}. Give each pair a row of its own."
        )


def long_cell(where: str) -> DlstmError:
    return DlstmError(
        f"{where}: a cell is over the limit of {MAX_CELL:,} characters. "
        "Shorten or remove it; in a CSV file, also look for an unclosed quote."
    )


def check_expansion(size: int, compressed: Path, name: str) -> None:
    if size > max(FREE_EXPANSION, MAX_EXPANSION * compressed.stat().st_size):
        raise DlstmError(
            f"{name} unpacks to over {FREE_EXPANSION // 10**6} MB and over {MAX_EXPANSION} times its size, which is "
            "the limit. Look for a huge cell in it, or save it as plain CSV."
        )

"""The groups as a person has edited them, and as a spreadsheet has saved them."""

import re
from collections.abc import Mapping
from pathlib import Path

from dlstm.files.columns import find_header
from dlstm.files.gold import number
from dlstm.files.opening import read_sheet, rereadable
from dlstm.files.sheet import Layout, Sheet, as_text
from dlstm.files.table_file import TableFile, head_of
from dlstm.support.errors import DlstmError
from dlstm.text.cells import SPREADSHEET_ERROR

MARKS = dict.fromkeys(("yes", "y", "true", "1", "x"), True) | dict.fromkeys(
    ("no", "n", "false", "0", ""), False
)
# What a spreadsheet takes for a number, a date or a time, and saves in a form of its own.
VALUE = re.compile(r"(?=.*\d)[\W\d]*([^\W\d]{1,9}[\W\d]*)?")


def read_review(path: Path, texts: Mapping[int, str], source: Sheet) -> set[int]:
    """The lines that it marks for dropping. `texts` has the input's rows by line."""
    layout = Layout(first="line", second="drop")
    with rereadable(path) as (file, name):
        sheet = read_sheet(file, name, layout)
        head = head_of(sheet)
        table = TableFile(sheet, layout, head, find_header(sheet, head, layout))
        columns = [table.column(column) for column in ("line", "text", "drop")] if head else []
        rows = [
            (sheet.where(row.line), *(as_text(row.cells[column]) for column in columns))
            for row in table.rows()
        ]
    marks, rewritten = dict[int, bool](), []
    for where, place, text, mark in (row for row in rows if any(row[1:])):
        line = int(number(place) or 0)
        if not _reads_as(text, texts.get(line)):
            rewritten.append(f"{where} has {text[:60]!r} for {source.where(line or place)}")
            if line not in texts or not _may_be_rewritten(texts[line], text):
                raise _foreign(rewritten[-1])
        if (is_dropped := MARKS.get(mark.casefold().removesuffix(".0"))) is None:
            raise DlstmError(f"{where}: drop is {mark[:60]!r}. Write yes or no.")
        if marks.setdefault(line, is_dropped) != is_dropped:
            raise DlstmError(
                f"{where}: {source.where(line)} is marked both yes and no. Keep one of the two rows."
            )
    if 2 * len(rewritten) > len(marks):
        raise _foreign(rewritten[0])
    return {line for line, is_dropped in marks.items() if is_dropped}


def _reads_as(cell: str, text: str | None) -> bool:
    """Spreadsheets change line ends, open UTF-8 as Windows-1252, and save what that lacks as question marks."""
    if text is None:
        return False
    if (value := number(text)) is not None and value == number(cell.lstrip("'")):
        return True
    forms = (
        text,
        text.encode(errors="replace").decode("cp1252", "ignore"),
        text.encode("cp1252", "replace").decode("cp1252"),
    )
    return _bare(cell) in map(_bare, forms)


def _bare(text: str) -> str:
    return re.sub(r"\?+", "?", re.sub(r"[\s\x80-\x9f\ufffd]", "", text)).lstrip("'").casefold()


def _may_be_rewritten(text: str, cell: str) -> bool:
    return bool(VALUE.fullmatch(text) and VALUE.fullmatch(cell)) or bool(SPREADSHEET_ERROR.fullmatch(cell))


def _foreign(mismatch: str) -> DlstmError:
    return DlstmError(
        f"{mismatch}, which has another text or none. So these groups are not those of this input, or one of the two "
        "has changed. Give the same input and --column as when you wrote the groups, or write them again."
    )

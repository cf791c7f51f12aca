"""Write a list without some of its rows."""

from collections.abc import Container
from pathlib import Path
from typing import IO

from dlstm.files.list_file import ListFile
from dlstm.files.output import output_format
from dlstm.files.writing import FORMATS, arrow_types, write_rows
from dlstm.text.decoding import TextFile


def keep_format(file: ListFile, output: Path) -> str | None:
    """None where the file's own lines are copied: it is text, and the output's name asks for no other format."""
    own = Path(file.sheet.name.lower().removesuffix(".gz")).suffix
    is_text = file.sheet.unit == "line"
    if is_text and output.suffix.lower() in ("", own, *([] if file.table else [".txt"])):
        return None
    return output_format(output, ".csv", FORMATS)


def write_without(file: ListFile, dropped: Container[int], stream: IO[bytes], suffix: str | None) -> None:
    """`dropped` has the lines on which those rows start."""
    if suffix:
        rows = [
            row.cells if file.table else [row.texts[0]]
            for row in file.rows()
            if row.line not in dropped and row.texts
        ]
        columns, schema = file.columns or ["text"], file.sheet.schema
        write_rows(
            stream, suffix, columns, rows, lambda: schema.types if schema else arrow_types(rows, len(columns))
        )
        return
    starts, encoding = {row.line for row in file.sheet.rows()}, TextFile(file.file, "").encoding
    is_kept, kept = True, []
    with file.file.open(encoding=encoding, newline="") as source:
        for number, line in enumerate(source, 1):
            is_kept = number not in dropped if number in starts else is_kept
            kept += [line] * is_kept
    stream.write("".join(kept).encode(encoding))

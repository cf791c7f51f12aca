"""The kept rows: in the input's own form, unless the new name asks for another format."""

import logging
from collections.abc import Set
from pathlib import Path
from typing import IO

from dlstm.files.keeping.json_value import json_without
from dlstm.files.keeping.records import refuse_records
from dlstm.files.keeping.workbook import write_workbook
from dlstm.files.list_file import ListFile
from dlstm.files.output import output_format
from dlstm.files.writing import FORMATS, arrow_types, write_rows
from dlstm.text.decoding import TextFile

BOM = "\ufeff"

log = logging.getLogger(__name__)


def keep_format(file: ListFile, output: Path) -> str | None:
    """None for the input's own form."""
    if not file.table and not file.is_said_to_be_lines:
        refuse_records(file.sheet)
    sheet = file.sheet
    own = {Path(sheet.name.lower().removesuffix(".gz")).suffix or None, sheet.suffix}
    if sheet.suffix not in (".xlsx", ".parquet"):
        own |= {"", ".ndjson" if sheet.suffix == ".jsonl" else ".txt" if sheet.unit == "line" else ""}
    return None if output.suffix.lower() in own else output_format(output, ".csv", FORMATS)


def write_without(file: ListFile, dropped: Set[int], stream: IO[bytes], suffix: str | None) -> None:
    """`dropped` has the lines on which those rows start."""
    if suffix:
        _convert(file, dropped, stream, suffix)
    elif file.sheet.suffix == ".xlsx":
        write_workbook(file.file, file.sheet, dropped, stream)
    elif file.sheet.suffix == ".parquet":
        _write_parquet(file, dropped, stream)
    else:
        encoding = TextFile(file.file, file.sheet.name).encoding
        with file.file.open(encoding=encoding, newline="") as source:
            lines = source.readlines()
        mark, lines[0] = BOM * lines[0].startswith(BOM), lines[0].removeprefix(BOM)
        kept = (
            json_without("".join(lines), file.sheet, dropped)
            if file.sheet.json_paths
            else _lines(file, lines, dropped)
        )
        stream.write((mark + kept).encode(encoding))


def _lines(file: ListFile, lines: list[str], dropped: Set[int]) -> str:
    starts = {row.line for row in file.sheet.rows()}
    is_kept, kept = True, []
    for number, line in enumerate(lines, 1):
        is_kept = number not in dropped if number in starts else is_kept
        kept += [line] * is_kept
    return "".join(kept)


def _write_parquet(file: ListFile, dropped: Set[int], stream: IO[bytes]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    table = pq.read_table(file.file)
    pq.write_table(table.filter(pa.array(row not in dropped for row in range(1, len(table) + 1))), stream)


def _convert(file: ListFile, dropped: Set[int], stream: IO[bytes], suffix: str) -> None:
    if lost := file.sheet.beyond_rows or ("its title" if file.table and file.table.titles else ""):
        log.info("A %s file holds the rows of %s without %s", suffix, file.sheet.name, lost)
    rows = [
        row.cells if file.table else [row.texts[0]]
        for row in file.rows()
        if row.line not in dropped and row.texts
    ]
    columns = file.columns or ["text"]
    write_rows(stream, suffix, columns, rows, lambda: arrow_types(rows, len(columns)))

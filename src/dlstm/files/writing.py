"""Write rows in the format that a file's extension names."""

import csv
import datetime
import io
import itertools
import json
import math
import re
from collections.abc import Callable, Iterable, Sequence
from typing import IO, Any

from dlstm.files.limits import XLSX_COLUMNS, XLSX_ROWS
from dlstm.support.errors import DlstmError
from dlstm.text.cells import defuse

Rows = Iterable[Sequence[Any]]
Types = Callable[[], list[Any]]  # the columns' Arrow types; only Parquet asks for them

DECIMALS = 6  # of a score
DELIMITED = (".csv", ".tsv", ".txt")
FORMATS = (*DELIMITED, ".jsonl", ".ndjson", ".json", ".xlsx", ".parquet")
XLSX_CELL_CHARACTERS = 32767
XLSX_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def write_rows(stream: IO[bytes], suffix: str, columns: Sequence[str], rows: Rows, types: Types) -> None:
    if suffix == ".xlsx":
        _write_xlsx(stream, columns, rows)
    elif suffix == ".parquet":
        _write_parquet(stream, _distinct(columns), rows, types())
    else:
        text = io.TextIOWrapper(stream, "utf-8", "backslashreplace", newline="")
        try:
            if suffix in DELIMITED:
                writer = csv.writer(text, delimiter="," if suffix == ".csv" else "\t", lineterminator="\n")
                writer.writerows(
                    [defuse(_text(cell)) for cell in row] for row in itertools.chain([columns], rows)
                )
            else:
                _write_json(text, _distinct(columns), rows, as_array=suffix == ".json")
        finally:
            text.detach()  # the stream is the caller's to close


def survives(cell: object, suffix: str) -> bool:
    """Whether this format stores the value as it is."""
    if suffix in DELIMITED:
        return cell is None or defuse(_text(cell)) == cell
    if suffix == ".xlsx":
        return isinstance(cell, str) or _is_xlsx_value(cell)
    return isinstance(cell, str | None) if suffix == ".parquet" else _json_value(cell) == cell


def arrow_types(rows: Rows, width: int) -> list[Any]:
    """A column of one kind of value keeps its type. Any other becomes text."""
    import pyarrow as pa

    kinds: list[set[str]] = [set() for _ in range(width)]
    for row in rows:
        for seen, cell in zip(kinds, row, strict=True):
            if cell is not None:
                seen.add(_kind(cell))
    known = [
        ({"int", "long"}, pa.int64()),
        ({"int", "float"}, pa.float64()),
        ({"bool"}, pa.bool_()),
        ({"datetime"}, pa.timestamp("us")),
    ]
    return [
        next((kind for fitting, kind in known if seen and seen <= fitting), pa.string()) for seen in kinds
    ]


def _kind(cell: object) -> str:
    if type(cell) is int and abs(cell) > 2**53:  # a float would round it
        return "long" if abs(cell) < 2**63 else "str"
    return type(cell).__name__


def _json_value(cell: object) -> object:
    """JSON has no NaN and no infinity, at any depth."""
    if isinstance(cell, dict):
        return {key: _json_value(value) for key, value in cell.items()}
    if isinstance(cell, list | tuple):
        return list(map(_json_value, cell))
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell


def _is_xlsx_value(cell: object) -> bool:
    if isinstance(cell, int | float):
        return abs(cell) < 1e15  # Excel keeps 15 digits
    is_time = isinstance(cell, datetime.date | datetime.time | datetime.timedelta)
    return cell is None or (is_time and not getattr(cell, "tzinfo", None))


def _utf8(text: str) -> str:
    """JSON can spell half a character, which UTF-8 cannot."""
    return text.encode(errors="backslashreplace").decode()


def _text(cell: object) -> str:
    if isinstance(cell, dict | list):
        return json.dumps(_json_value(cell), ensure_ascii=False, default=str)
    return "" if cell is None or cell != cell else str(cell).replace("\r\n", "\n").replace("\r", "\n")


def _distinct(columns: Sequence[str]) -> list[str]:
    """For formats that look columns up by name: an unnamed or repeated one gets its number."""
    names: list[str] = []
    for number, name in enumerate(columns, 1):
        while not name or name in names:
            name = f"{name or 'column'}_{number}"
        names.append(name)
    return names


def _write_json(text: IO[str], columns: Sequence[str], rows: Rows, as_array: bool) -> None:
    text.write("[" if as_array else "")
    for number, row in enumerate(rows):
        record = dict(zip(columns, map(_json_value, row), strict=True))
        line = json.dumps(record, ensure_ascii=False, default=str)
        text.write(f"{',' if number else ''}\n{line}" if as_array else f"{line}\n")
    text.write("\n]\n" if as_array else "")


def _write_parquet(stream: IO[bytes], columns: Sequence[str], rows: Rows, types: Sequence[Any]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    schema, remaining = pa.schema(zip(map(_utf8, columns), types, strict=True)), iter(rows)
    with pq.ParquetWriter(stream, schema) as writer:
        while batch := list(itertools.islice(remaining, 16384)):
            arrays = [
                list(map(_parquet_text, cells)) if kind == pa.string() else cells
                for cells, kind in zip(zip(*batch, strict=True), types, strict=True)
            ]
            writer.write_table(pa.table(arrays, schema=schema))


def _parquet_text(cell: object) -> str | None:
    return None if cell is None else _utf8(cell if isinstance(cell, str) else _text(cell))


def _write_xlsx(stream: IO[bytes], columns: Sequence[str], rows: Rows) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    if len(columns) > XLSX_COLUMNS:
        raise DlstmError(
            f"xlsx holds {XLSX_COLUMNS:,} columns at most, and the output has {len(columns):,}. "
            "Write .csv or .parquet instead."
        )
    book = Workbook(write_only=True)
    sheet = book.create_sheet("pairs")

    def cell_of(value: Any, number: int) -> Any:
        if _is_xlsx_value(value):
            return value
        text = XLSX_ESCAPED.sub(lambda match: f"_x{ord(match[0]):04X}_", _text(value))
        if len(text) > XLSX_CELL_CHARACTERS:
            raise DlstmError(
                f"Row {number} has a cell that is too long for xlsx. Write .csv or .parquet instead."
            )
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"  # openpyxl would make a formula of text that starts with =
        return cell

    try:
        for number, row in enumerate(itertools.chain([columns], rows), 1):
            if number > XLSX_ROWS:
                raise DlstmError(f"xlsx holds {XLSX_ROWS:,} rows at most. Write .csv or .parquet instead.")
            sheet.append([cell_of(value, number) for value in row])
    except BaseException:
        sheet.close()
        raise
    book.save(stream)

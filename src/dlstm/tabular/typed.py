"""JSON Lines, JSON, xlsx and Parquet."""

import itertools
import json
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from dlstm.support.errors import DlstmError
from dlstm.tabular.decoding import open_text
from dlstm.tabular.names import sentence_names
from dlstm.tabular.sheet import Layout, Row, Sheet


def read_json_lines(path: Path, name: str) -> Sheet:
    def records() -> Iterator[tuple[int, Any]]:
        with open_text(path) as stream:
            for number, line in enumerate(stream, 1):
                if line.strip():
                    yield number, _decode(line, f"{name}, line {number}")

    return _from_records(records, name, "line")


def read_json_array(path: Path, name: str) -> Sheet:
    with open_text(path) as stream:
        records = _decode(stream.read(), name)
    if not isinstance(records, list):
        raise DlstmError(f"{name} must hold a list of objects, one for each pair, or one object per line.")
    return _from_records(lambda: enumerate(records, 1), name, "item")


def _decode(text: str, where: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise DlstmError(
            f"{where} is not valid JSON: {error}. JSON Lines has one whole object per line."
        ) from error


def _from_records(records: Callable[[], Iterator[tuple[int, Any]]], name: str, unit: str) -> Sheet:
    columns: dict[str, None] = {}  # of all records, since a later one may have more keys
    for number, record in records():
        if not isinstance(record, dict):
            raise DlstmError(
                f'{name}, {unit} {number}: expected an object, like {{"sentence1": "…", "sentence2": "…"}}.'
            )
        columns.update(dict.fromkeys(record))
    return Sheet(
        name,
        lambda: (Row(number, list(map(record.get, columns))) for number, record in records()),
        list(columns),
        unit=unit,
    )


def read_parquet(path: Path, name: str) -> Sheet:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def rows() -> Iterator[Row]:
        numbers = itertools.count(1)
        try:
            for batch in pq.ParquetFile(path).iter_batches(4096):
                for cells in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    yield Row(next(numbers), list(cells))
        except (pa.ArrowException, OSError) as error:
            raise _damaged(name, "a Parquet", error) from error

    try:
        schema = pq.read_schema(path)
    except (pa.ArrowException, OSError) as error:
        raise _damaged(name, "a Parquet", error) from error
    return Sheet(name, rows, schema.names, schema, unit="row")


def read_xlsx(path: Path, name: str, layout: Layout, cleanup: ExitStack) -> Sheet:
    import openpyxl
    from openpyxl.utils.escape import unescape

    errors = (zipfile.BadZipFile, KeyError, ValueError, OSError, SyntaxError)  # the last is broken XML
    try:
        # A formula that was never computed has no value; its text is then all there is to keep.
        values, formulas = (
            cleanup.enter_context(
                closing(
                    openpyxl.load_workbook(
                        cleanup.enter_context(path.open("rb")), read_only=True, data_only=computed
                    )
                )
            )
            for computed in (True, False)
        )
    except errors as error:
        raise _damaged(name, "an xlsx", error) from error

    def rows(title: str) -> Iterator[Row]:
        sheets = values[title], formulas[title]
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs record a wrong size, which would cut rows off
        try:
            for number, (computed, typed) in enumerate(
                zip(*(sheet.values for sheet in sheets), strict=True), 1
            ):
                cells = (
                    text if value is None and isinstance(text, str) else value
                    for value, text in zip(computed, typed, strict=True)
                )
                yield Row(number, [unescape(cell) if isinstance(cell, str) else cell for cell in cells])
        except errors as error:
            raise _damaged(name, "an xlsx", error) from error

    titles = [sheet.title for sheet in values.worksheets]
    heads = {
        title: [row for row in itertools.islice(rows(title), 100) if not row.is_blank] for title in titles
    }
    with_header = [
        title for title in titles if any(sentence_names(row.cells, layout) for row in heads[title])
    ]
    candidates = (
        [layout.sheet]
        if layout.sheet
        else with_header or [title for title in titles if heads[title]] or titles[:1]
    )
    if len(candidates) != 1 or candidates[0] not in titles:
        raise DlstmError(
            f"{name} has the sheets {', '.join(titles)}. Name the one with the pairs with --sheet."
        )
    return Sheet(name, lambda: rows(candidates[0]), unit="row")


def _damaged(name: str, kind: str, error: Exception) -> DlstmError:
    return DlstmError(f"{name} cannot be read as {kind} file ({error}). Save it again, or as CSV.")

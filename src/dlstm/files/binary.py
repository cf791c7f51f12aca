"""Parquet and xlsx."""

import itertools
import json
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from dlstm.files.limits import MAX_CELL, TITLE_ROWS, XLSX_ROWS, check_expansion, long_cell
from dlstm.files.names import is_header
from dlstm.files.sheet import Formula, Layout, Row, Sheet
from dlstm.support.errors import DlstmError


@contextmanager
def _damage_explained(name: str, kind: str) -> Iterator[None]:
    try:
        yield
    except DlstmError:
        raise
    except Exception as error:  # on damaged bytes these libraries raise errors of a dozen kinds
        raise DlstmError(
            f"{name} cannot be read as {kind} file ({error}). Save it again, or as CSV."
        ) from error


def read_parquet(path: Path, name: str) -> Sheet:
    import pyarrow.parquet as pq

    def rows() -> Iterator[Row]:
        numbers = itertools.count(1)
        with _damage_explained(name, "a Parquet"), pq.ParquetFile(path) as file:
            for batch in file.iter_batches(256):
                for cells in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    yield Row(next(numbers), list(cells))

    with _damage_explained(name, "a Parquet"), pq.ParquetFile(path) as file:
        schema, groups = file.schema_arrow, map(file.metadata.row_group, range(file.num_row_groups))
        check_expansion(sum(group.total_byte_size for group in groups), path, name)
        # Hugging Face stores a class as a number, and the classes' names beside the schema.
        features = (
            json.loads((schema.metadata or {}).get(b"huggingface", "{}")).get("info", {}).get("features")
        )
        classes = {
            column: list(map(str, feature["names"]))
            for column, feature in (features or {}).items()
            if isinstance(feature, dict) and feature.get("_type") == "ClassLabel" and feature.get("names")
        }
    beyond_rows = "the names of its classes" if classes else ""
    return Sheet(
        name, rows, schema.names, schema, "row", classes=classes, beyond_rows=beyond_rows, suffix=".parquet"
    )


def read_xlsx(path: Path, name: str, layout: Layout, prefix: str, usual_sheet: str | None) -> Sheet:
    """The sheet is read once and held, since parsing it is slow."""
    import openpyxl

    with (
        _damage_explained(name, "an xlsx"),
        warnings.catch_warnings(action="ignore"),
        path.open("rb") as stream,
    ):
        parts = _checked_parts(path, name)
        with (
            closing(openpyxl.load_workbook(stream, read_only=True, data_only=True)) as values,
            closing(openpyxl.load_workbook(stream, read_only=True)) as formulas,
        ):
            titles = [sheet.title for sheet in values.worksheets]
            heads = {title: list(itertools.islice(_rows(values[title]), TITLE_ROWS)) for title in titles}
            filled = [title for title in titles if heads[title]]
            headed = [title for title in filled if any(is_header(row.cells, layout) for row in heads[title])]
            named = layout.sheet or (usual_sheet if usual_sheet in titles else None)
            chosen = [named] if named else headed or filled or titles[:1]
            if len(chosen) != 1 or chosen[0] not in titles:
                raise DlstmError(
                    f"{name} has the sheets {', '.join(titles)}. Name the one to read with --{prefix}sheet."
                )
            rows = list(_rows(formulas[chosen[0]]))
            if has_formulas := any(isinstance(cell, Formula) for row in rows for cell in row.cells):
                rows = list(_with_results(rows, _rows(values[chosen[0]], empty_result="")))
            beyond_rows = {
                "its other sheets": set(filled) - set(chosen) or formulas.chartsheets,
                "its formulas": has_formulas,
                "its comments, links or drawings": any("worksheets/_rels/" in part for part in parts),
            }
    return Sheet(
        name,
        lambda: iter(rows),
        unit="row",
        beyond_rows=" and ".join(filter(beyond_rows.get, beyond_rows)),
        suffix=".xlsx",
        title=chosen[0],
    )


def _checked_parts(path: Path, name: str) -> list[str]:
    """The archive's members, measured before a parser holds any of them."""
    size = 4 * MAX_CELL  # a character has 4 bytes at most
    with zipfile.ZipFile(path) as archive:
        check_expansion(sum(member.file_size for member in archive.infolist()), path, name)
        for part in filter(re.compile(r".*\.xml").fullmatch, archive.namelist()):
            with archive.open(part) as stream:
                while len(block := stream.read(size)) == size:
                    if b"<" not in block:
                        raise long_cell(name)
        return archive.namelist()


def _with_results(rows: Iterable[Row], computed: Iterable[Row]) -> Iterator[Row]:
    """A formula gives way to its result, if the workbook stores one. Empty text makes an empty cell."""
    results = {row.line: row.cells for row in computed}
    for row in rows:
        for column, result in enumerate(results.get(row.line, [])):
            if isinstance(row.cells[column], Formula) and result is not None:
                row.cells[column] = None if result == "" else result
        if cells := _up_to_last(row.cells):
            yield Row(row.line, cells)


def _up_to_last(cells: list[Any]) -> list[Any]:
    while cells and cells[-1] is None:
        cells.pop()
    return cells


def _rows(sheet: Any, empty_result: str | None = None) -> Iterator[Row]:
    """The rows that have cells, each up to its last."""
    from openpyxl.utils.escape import unescape

    def value(cell: Any) -> Any:
        if cell.data_type == "f":
            return Formula(getattr(cell.value, "text", cell.value))  # an array formula is an object
        if cell.data_type == "str":  # openpyxl gives None for it, as for a formula that was never computed
            return empty_result
        if type(cell.value) is int and re.fullmatch("00+", cell.number_format or ""):
            digits = str(cell.value).zfill(len(cell.number_format))
            return digits if digits[0] == "0" else cell.value  # a postcode such as 02138 is text
        if isinstance(cell.value, str):  # an emoji is escaped as two halves, which this joins
            return unescape(cell.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return cell.value

    sheet.reset_dimensions()  # some programs record a wrong size, which would cut rows off
    for number, row in enumerate(sheet.rows, 1):
        if number > XLSX_ROWS:
            raise ValueError(f"it has more than {XLSX_ROWS:,} rows")
        if cells := _up_to_last(list(map(value, row))):
            yield Row(number, cells)

"""A user's predictions for the pairs of a file: a column of that file, or a file of their own."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dlstm.files.columns import ID_NAME
from dlstm.files.delimited import read_delimited
from dlstm.files.gold import number
from dlstm.files.json_rows import read_json
from dlstm.files.names import normal
from dlstm.files.opening import read_typed, rereadable
from dlstm.files.pair_file import PairFile
from dlstm.files.sheet import Layout, Row, Sheet, as_text
from dlstm.support.errors import DlstmError
from dlstm.text.cells import is_missing
from dlstm.text.decoding import TextFile
from dlstm.text.pairs import Pair

# By rank. dlstm's own output has the first where the input had a column `relatedness`.
NAMES = (("predictedrelatedness",), ("prediction", "predictions", "predicted", "pred"), ("relatedness",))


class Ids(NamedTuple):
    name: str  # of their column; empty for the index that pandas writes
    values: list[str]


def reserve_columns(file: PairFile, sources: Sequence[str]) -> dict[str, int]:
    """The columns among `sources`, which are then not taken for the gold."""
    columns = {source: file.column(source) for source in sources if not Path(source).exists()}
    for source in (source for source in sources if source in file.columns and source not in columns):
        raise DlstmError(
            f"{source} is both a column and a file. Write ./{source} for the file, or the column's number."
        )
    file.reserved.update(columns.values())
    return columns


def read_predictions(
    file: PairFile, pairs: Sequence[Pair], source: str, column: int | None
) -> dict[str, object]:
    """Each under its place. A file may have one for each row of `file`, or for each of the pairs that count."""
    rows, lines = list(file.rows()), {int(pair.id.rpartition(":")[2]) for pair in pairs}
    if column is None:
        values, ids = _read_file(Path(source))
        if ids:
            return _joined(values, ids, file, [row for row in rows if row.line in lines])
    else:
        values = {f"{file.sheet.where(row.line)}, column {source}": _value(row.cells[column]) for row in rows}
    if len(values) != len(rows):
        return values
    return {
        place: value for row, (place, value) in zip(rows, values.items(), strict=True) if row.line in lines
    }


def _read_file(path: Path) -> tuple[dict[str, object], Ids | None]:
    """The predictions by place, and their ids if it has any."""
    if path.suffix == ".npy":
        try:
            array = np.load(path, allow_pickle=False)
            return {f"{path}, row {row}": value.tolist() for row, value in enumerate(array, 1)}, None
        except (ValueError, TypeError, EOFError) as error:
            raise DlstmError(f"{path} is not a plain array of numbers. Save one with numpy.save.") from error
    with rereadable(path) as (plain, name):
        sheet = found if isinstance(found := read_typed(plain, name, Layout()), Sheet) else _sheet(found)
        rows = [row for row in sheet.rows() if sheet.columns or not row.is_blank]
    header = sheet.columns or []
    if not header and rows and _is_header(rows[0]):
        header = list(map(as_text, rows.pop(0).cells))
    column = _column(name, header, rows)
    cells = {sheet.where(row.line): [*row.cells, *[""] * (len(header) + column + 1)] for row in rows}
    keys = [at for at, word in enumerate(header) if at != column and (_is_id(word) or (at, word) == (0, ""))]
    ids = Ids(header[keys[-1]], [_id(own[keys[-1]]) for own in cells.values()]) if keys else None
    return {place: _value(own[column]) for place, own in cells.items()}, ids


def _is_id(name: str) -> bool:
    return bool(ID_NAME.search(name)) or normal(name) in ("idx", "index", "pairid")


def _id(cell: object) -> str:
    return re.sub(r"(?<=\d)\.0$", "", as_text(cell))


def _joined(values: dict[str, object], ids: Ids, file: PairFile, wanted: Sequence[Row]) -> dict[str, object]:
    """By the ids of the gold file. If it has none, the predictions' ids must count its rows."""
    rows, places = list(file.rows()), dict[str, str]()
    for key, place in zip(ids.values, values, strict=True):
        if places.setdefault(key, place) != place:
            raise DlstmError(f"{place}: the id {key!r} comes twice. Give each pair one prediction.")
    named = [at for at, name in enumerate(file.columns) if normal(name) == normal(ids.name)]
    readings = [
        {row.line: _id(row.cells[at]) for row in rows}
        for at in named or [at for at, name in enumerate(file.columns) if ids.name and _is_id(name)]
    ]
    if not readings:
        start = 0 if "0" in places else 1
        readings = [{row.line: str(count) for count, row in enumerate(own, start)} for own in (wanted, rows)]
    fitting = [
        own for own in readings if len({own[row.line] for row in wanted} & places.keys()) == len(wanted)
    ]
    if not fitting:
        row = next((row for row in wanted if readings[0][row.line] not in places), wanted[0])
        raise DlstmError(
            f"{file.sheet.where(row.line)}: no prediction has the id {readings[0][row.line]!r} alone. Give both "
            f"files a column {ids.name or 'id'} with the same distinct ids, or give the predictions none."
        )
    chosen = max(fitting, key=lambda own: len(places.keys() & own.values()))
    return {places[chosen[row.line]]: values[places[chosen[row.line]]] for row in wanted}


def _is_header(row: Row) -> bool:
    """pandas writes no name over its index, and 0 over a column that has none."""
    return row.cells == ["", "0"] or all(number(text) is None and not is_missing(text) for text in row.texts)


def _sheet(text: TextFile) -> Sheet:
    if text.start.lstrip().startswith("["):
        return read_json(text, Layout())
    # A number on each line may have a decimal comma, which is then no delimiter.
    first, *rest = [*filter(None, map(str.strip, text.lines()))] or [""]
    is_list = None not in map(number, [*rest, *[first] * ("," in first)])
    return read_delimited(text, Layout(delimiter="tab" if is_list else None))


def _column(name: str, header: Sequence[str], rows: Sequence[Row]) -> int:
    """One with a known name, or else the only one of numbers, beside an index."""
    names = list(map(normal, header))
    for rank in NAMES:
        if len(found := [index for index, word in enumerate(names) if word in rank]) == 1:
            return found[0]
    width = max((len(row.cells) for row in rows), default=1)
    columns = [
        [number(as_text(row.cells[index])) for row in rows if index < len(row.cells)]
        for index in range(width)
    ]
    counting = [list(range(start, start + len(rows))) for start in (0, 1)]
    numeric = [
        index
        for index, values in enumerate(columns)
        if 2 * values.count(None) < len(values)
        and values not in counting
        and not any(map(_is_id, header[index : index + 1]))
    ]
    is_list = width == 1 and names != ["id"]
    if not is_list and len(numeric) != 1:
        raise DlstmError(
            f"{name}: cannot tell which column holds the predictions. Give that one the header `prediction`."
        )
    return 0 if is_list else numeric[0]


def _value(cell: object) -> object:
    """A number, or else the cell's text, for the message that refuses it."""
    parsed = number(as_text(cell))
    return as_text(cell) if parsed is None else parsed

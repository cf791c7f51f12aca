"""A user's predictions for the pairs of a file: a column of that file, or a file of their own."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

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
        values = _read_file(Path(source))
    else:
        values = {f"{file.sheet.where(row.line)}, column {source}": _value(row.cells[column]) for row in rows}
    if len(values) != len(rows):
        return values
    return {
        place: value for row, (place, value) in zip(rows, values.items(), strict=True) if row.line in lines
    }


def _read_file(path: Path) -> dict[str, object]:
    if path.suffix == ".npy":
        try:
            return {
                f"{path}, row {row}": value.tolist()
                for row, value in enumerate(np.load(path, allow_pickle=False), 1)
            }
        except (ValueError, TypeError, EOFError) as error:
            raise DlstmError(f"{path} is not a plain array of numbers. Save one with numpy.save.") from error
    with rereadable(path) as (plain, name):
        sheet = found if isinstance(found := read_typed(plain, name, Layout()), Sheet) else _sheet(found)
        rows = [row for row in sheet.rows() if sheet.columns or not row.is_blank]
    header = sheet.columns or []
    if not header and rows and _is_header(rows[0]):
        header = list(map(as_text, rows.pop(0).cells))
    column = _column(name, header, rows)
    return {
        sheet.where(row.line): _value(row.cells[column] if column < len(row.cells) else "") for row in rows
    }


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
        and "".join(names[index : index + 1]) != "id"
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

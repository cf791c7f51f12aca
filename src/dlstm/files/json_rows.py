"""JSON Lines, and the tables that programs write as one JSON value."""

import itertools
import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from dlstm.files.limits import MAX_JSON, check_width
from dlstm.files.names import BOTH_IN_ONE, normal, sentence_names
from dlstm.files.sheet import JsonPath, Layout, Row, Sheet
from dlstm.support.errors import DlstmError
from dlstm.text.decoding import TextFile

EXAMPLE = '{"sentence1": "…", "sentence2": "…"}'


def read_json(text: TextFile, layout: Layout) -> Sheet:
    name = text.name
    filled = filter(str.strip, text.lines(MAX_JSON))
    first = next(filled, "[]")
    if next(filled, None) is None:
        return _from_value(_decode(first, name), name, layout)
    try:
        json.loads(first)
    except (ValueError, RecursionError):  # the value goes on below
        parts, size = [], 0
        for line in text.lines(MAX_JSON):
            parts.append(line)
            if (size := size + len(line)) > MAX_JSON:
                raise DlstmError(
                    f"{name} is one JSON value of over {MAX_JSON:,} characters, which is the limit. "
                    "Save it as JSON Lines, with one object per line."
                ) from None
        return _from_value(_decode("".join(parts), name), name, layout)

    def records() -> Iterable[tuple[int, Any]]:
        for number, line in enumerate(text.lines(), 1):
            if line.strip():
                yield number, _decode(line, f"{name}, line {number}")

    return replace(_from_records(records, name, "line"), suffix=".jsonl")


def _decode(text: str, where: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise DlstmError(
            f"{where} is not valid JSON: {error}. Write a list of objects like {EXAMPLE}, or one on each line."
        ) from error


def _from_value(value: Any, name: str, layout: Layout) -> Sheet:
    """A list of rows, alone or inside an object; an object of columns or of rows; or a single pair."""
    if not isinstance(value, dict):
        items = value if isinstance(value, list) else [value]
        sheet = _from_records(lambda: enumerate(items, 1), name, "item")
        return replace(sheet, json_paths=lambda line: [(line - 1,)], suffix=".json")
    parts = list(value.values())
    tables = [
        key
        for key, part in value.items()
        if isinstance(part, list) and part and isinstance(part[0], dict | list)
    ]
    are_columns = bool(sentence_names(list(value), layout) or BOTH_IN_ONE & set(map(normal, value)))
    names = None
    # The lists or objects that have a member for each row.
    holders: list[JsonPath] = [(key,) for key in value]
    keys: list[str] = []  # of those members; none for a list's
    if len(tables) == 1 and not are_columns:
        rows, names = value[tables[0]], value.get("columns")  # pandas' orient="split" has names and an index
        has_index = isinstance(names, list) and isinstance(value.get("index"), list)
        holders = [(tables[0],), ("index",)] if has_index else [(tables[0],)]
    elif parts and all(isinstance(part, dict) for part in parts):
        keys = list(dict.fromkeys(itertools.chain(*parts)))
        if are_columns or all(map(str.isdecimal, keys)):  # pandas' default
            rows = [{column: cells.get(key) for column, cells in value.items()} for key in keys]
        else:
            rows, holders, keys = parts, [()], list(value)
    elif len(tables) > 1 and not are_columns:
        raise DlstmError(
            f"{name} holds {len(tables)} lists of rows. Save the one with the pairs as a file of its own."
        )
    elif len(parts) > 1 and all(isinstance(part, list) for part in parts) and not name.endswith(".jsonl"):
        if len(set(map(len, parts))) > 1:
            raise DlstmError(f"{name}: its lists differ in length. Give each column a value for every pair.")
        rows, parts = [dict(zip(value, cells, strict=True)) for cells in zip(*parts, strict=True)], []
    else:
        return _from_records(lambda: [(1, value)], name, "line")
    sheet = _from_value(rows, name, layout)
    return replace(
        sheet,
        columns=sheet.columns or (list(map(str, names)) if isinstance(names, list) else None),
        beyond_rows="the keys around its rows" if parts else "",
        json_paths=lambda line: [(*holder, keys[line - 1] if keys else line - 1) for holder in holders],
    )


def _from_records(records: Callable[[], Iterable[tuple[int, Any]]], name: str, unit: str) -> Sheet:
    columns: dict[str, None] = {}  # of all records, since a later one may have more keys
    kinds = set()
    for number, record in records():
        kinds.add(type(record) if isinstance(record, dict | list) else str)
        if kinds not in ({dict}, {list}, {str}):
            raise DlstmError(f"{name}, {unit} {number}: expected an object, like {EXAMPLE}.")
        if isinstance(record, dict):
            columns.update(dict.fromkeys(record))
            check_width(len(columns), f"{name}, {unit} {number}")
    if kinds == {str}:
        return Sheet(name, lambda: (Row(number, [text]) for number, text in records()), ["text"], unit=unit)
    if kinds == {list}:
        return Sheet(name, lambda: itertools.starmap(Row, records()), unit=unit)
    return Sheet(
        name,
        lambda: (Row(number, list(map(record.get, columns))) for number, record in records()),
        list(columns),
        unit=unit,
    )

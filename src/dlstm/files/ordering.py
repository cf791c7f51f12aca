"""The order of a column's values: numbers, dates, or ids such as T-9 and T-10."""

import re
import warnings
from collections.abc import Callable, Mapping
from typing import Any

from dlstm.files.sheet import Sheet, as_text
from dlstm.support.errors import DlstmError
from dlstm.text.cells import is_missing

DATE = re.compile(r"(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)\b")
AROUND_A_NUMBER = re.compile(r"[\s'’%$€£¥₹]")


def ranks(cells: Mapping[int, Any], sheet: Sheet, column: str) -> dict[int, int]:
    """By line, and from 0 for the lowest. A missing value has no rank."""
    texts = {line: text for line, cell in cells.items() if not is_missing(text := as_text(cell))}
    lines = {text: line for line, text in reversed(texts.items())}
    has_commas = sheet.delimiter == ";" or any("," in text for text in lines)
    families: list[list[Callable[[str], Any]]] = [
        [lambda text: _number(text, ".", ","), *([lambda text: _number(text, ",", ".")] * has_commas)],
        [lambda text: _date(text, day_first=True), lambda text: _date(text, day_first=False)],
        [lambda text: _counter(text, next(iter(lines)))],
    ]
    unread: list[str] = list(lines)
    for readings in families:
        orders = []
        for reading in readings:
            values = {text: reading(text) for text in lines}
            if failed := [text for text, value in values.items() if value is None]:
                unread = min(unread, failed, key=len)
            else:
                places = {value: place for place, value in enumerate(sorted(set(values.values())))}
                orders.append({text: places[value] for text, value in values.items()})
        if orders and orders[0] == orders[-1]:
            return {line: orders[0][text] for line, text in texts.items()}
        if orders:
            text = next(text for text in lines if orders[0][text] != orders[1][text])
            raise DlstmError(
                f"{sheet.where(lines[text])}: {text!r} in the column {column} can be read in two ways. "
                "Write dates like 2025-03-01, and numbers without a thousands separator."
            )
    text = min(unread, key=lines.__getitem__)
    raise DlstmError(
        f"{sheet.where(lines[text])}: {text[:60]!r} in the column {column} has no order with the other values. "
        "Name a column that holds only numbers, or only dates."
    )


def _number(text: str, point: str, thousands: str) -> float | None:
    bare = AROUND_A_NUMBER.sub("", text).replace("−", "-")
    whole = rf"[1-9]\d{{0,2}}(\{thousands}\d{{3}})+|\d*"
    if not re.fullmatch(rf"[-+]?(?=\{point}?\d)({whole})(\{point}\d*)?([eE][-+]?\d+)?", bare):
        return None
    plain = bare.replace(thousands, "").replace(point, ".")
    return int(plain) if plain.isdecimal() else float(plain)


def _date(text: str, day_first: bool) -> Any:
    import pandas as pd

    if found := DATE.match(text):
        day, month = (found[1], found[3]) if day_first or found[2] == "." else (found[3], found[1])
        if int(month) > 12:
            return None
        text = f"{month}/{day}/{found[4]}{text[found.end() :]}"
    elif len(re.findall(r"\d+", text)) < 2 and not re.fullmatch(r"[^\W\d]{3,}\W+\d{4}", text):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            moment = pd.Timestamp(text)
    except ValueError:
        return None
    return moment.tz_convert(None) if moment.tzinfo else moment


def _counter(text: str, model: str) -> tuple[int, ...] | None:
    """For a text that differs from `model` only in its digits."""
    if (
        not re.search(r"\d", text)
        or DATE.match(text)
        or re.sub(r"\d+", "0", text) != re.sub(r"\d+", "0", model)
    ):
        return None
    return tuple(map(int, re.findall(r"\d+", text)))

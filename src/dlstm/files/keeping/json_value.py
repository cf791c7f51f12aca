"""Cut rows out of one JSON value. All other characters stay, so that no number is rounded and no key is lost."""

import json
import re
from collections.abc import Iterator, Set
from typing import Any

from dlstm.files.sheet import Sheet

GAP = re.compile(r"[\s,:]*")

Cuts = dict[str | int, Any]  # by key or index: the cuts within that member, or None for all of it


def json_without(text: str, sheet: Sheet, dropped: Set[int]) -> str:
    assert sheet.json_paths
    cuts: Cuts = {}
    for *outer, last in (path for line in dropped for path in sheet.json_paths(line)):
        inner = cuts
        for key in outer:
            inner = inner.setdefault(key, {})
        inner[last] = None
    return _cut(text, cuts)


def _cut(text: str, cuts: Cuts) -> str:
    members = list(_members(text))
    if not members:
        return text
    (_, first, _, _), (_, _, _, last) = members[0], members[-1]
    separator = text[members[0][3] : members[1][1]] if len(members) > 1 else ""
    kept = (
        text[start:value] + (_cut(text[value:end], cuts[key]) if key in cuts else text[value:end])
        for key, start, value, end in members
        if cuts.get(key, {}) is not None
    )
    return text[:first] + separator.join(kept) + text[last:]


def _members(text: str) -> Iterator[tuple[str | int, int, int, int]]:
    """Of a list or an object: each key or index, and where the member starts, its value starts, and both end."""

    def after_gap(place: int) -> int:
        return gap.end() if (gap := GAP.match(text, place)) else place

    decode, end, index = json.JSONDecoder().raw_decode, after_gap(0) + 1, 0
    is_object = text[end - 1] == "{"
    while text[start := after_gap(end)] not in "]}":
        key, end = decode(text, start) if is_object else (index, start)
        _, end = decode(text, value := after_gap(end))
        yield key, start, value, end
        index += 1

"""Delete rows from a workbook as a spreadsheet would.

Its XML is edited in place, since a library that loads and saves a workbook loses charts, pictures and the results
of formulas, and moves no reference.
"""

import html
import logging
import posixpath
import re
import zipfile
from collections.abc import Callable, Set
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

from dlstm.files.keeping.references import BrokenReferenceError, Renumbering
from dlstm.files.sheet import Sheet
from dlstm.support.errors import DlstmError


def _element(names: str) -> re.Pattern[str]:
    """For elements that do not nest. Any of them may have a prefix, as in `<x:row>`."""
    return re.compile(
        rf"<(?P<tag>(?:\w+:)?(?P<name>{names}))(?P<attributes>(?:\s+[\w:]+=\"[^\"]*\")*)\s*(?:/>|>(?P<body>.*?)</(?P=tag)>)",
        re.DOTALL,
    )


ROW, CELL, CELL_FORMULA, VALUE = map(_element, ("row", "c", "f", "v"))
FORMULA = _element(r"f|formula\d?|definedName|\w+(?:Column|Row)Formula")
# What lies on an area, and goes with it.
ON_AREA = _element(
    "hyperlink|mergeCell|comment|threadedComment|conditionalFormatting|dataValidation|ignoredError"
)
EMPTY_LIST = re.compile(
    r"<((?:\w+:)?(?:hyperlinks|mergeCells|dataValidations|ignoredErrors))\b[^>]*>\s*</\1>"
)
COUNT = re.compile(r'(<(?:\w+:)?(?:mergeCells|dataValidations)\b[^>]*?)\scount="\d+"')
AREAS = re.compile(r'(?<=\sref=")[^"]+|(?<=\ssqref=")[^"]+|(?<=:sqref>)[^<]+(?=</)')
NOTE_SHAPE, ANCHOR = _element("shape"), _element(r"\w+CellAnchor")
ANCHOR_ROW = re.compile(r"(?<=[:<][Rr]ow>)\s*\d+")  # counted from 0
CALCULATION_ORDER = re.compile(r"<[^<>]*calcChain[^<>]*/>")

log = logging.getLogger(__name__)


def write_workbook(path: Path, sheet: Sheet, dropped: Set[int], stream: IO[bytes]) -> None:
    with zipfile.ZipFile(path) as source:
        parts = {name: source.read(name) for name in source.namelist()}
    try:
        if dropped:
            _Workbook(parts, sheet.title, dropped).delete_rows()
    except (BrokenReferenceError, UnicodeError) as error:
        raise DlstmError(
            f"{sheet.name} cannot be written whole without these rows: {error}. Give --keep a .csv file, which "
            "holds the values of the kept rows, or write the groups alone and delete the rows in your spreadsheet."
        ) from error
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as target:
        for name, content in parts.items():
            target.writestr(name, content)


class _Workbook:
    def __init__(self, parts: dict[str, bytes], title: str, dropped: Set[int]) -> None:
        self._parts, self._title, self._dropped, self._rows = (
            parts,
            title,
            dropped,
            Renumbering(title, dropped),
        )

    def delete_rows(self) -> None:
        if any("pivotCache" in name or name.endswith("vbaProject.bin") for name in self._parts):
            raise BrokenReferenceError("it has a pivot table or macros")
        book = next(part for kind, part in self._related("").values() if kind == "officeDocument")
        related = self._related(book)
        sheets = {
            element.get("name"): related[
                next(value for key, value in element.items() if key.endswith("}id"))
            ][1]
            for element in ElementTree.fromstring(self._parts[book]).iterfind(".//{*}sheet")
        }
        for title, part in sheets.items():
            self._edit(part, lambda xml, title=title: self._sheet(xml, title == self._title))  # type: ignore[misc]
        for kind, part in self._related(sheets[self._title]).values():
            if edit := {"vmlDrawing": self._notes, "drawing": self._drawings}.get(kind):
                self._edit(part, edit)
            elif kind in ("table", "comments", "threadedComment"):
                self._edit(part, lambda xml: self._areas(self._formulas(xml, True)))
        for part in (book, *(name for name in self._parts if re.search(r"charts/chart[^/]*\.xml$", name))):
            self._edit(part, lambda xml: self._formulas(xml, False))
        self._forget_calculations(book, list(sheets.values()))

    def _related(self, part: str) -> dict[str, tuple[str, str]]:
        """By id, the kind and the name of each part that this one points to."""
        related = {}
        for link in ElementTree.fromstring(self._parts.get(_links_of(part), b"<none/>")):
            target = posixpath.normpath(posixpath.join(posixpath.dirname(part), link.attrib["Target"]))
            related[link.attrib["Id"]] = posixpath.basename(link.attrib["Type"]), target.lstrip("/")
        return related

    def _edit(self, part: str, edit: Callable[[str], str]) -> None:
        self._parts[part] = edit(self._parts[part].decode()).encode()

    def _sheet(self, xml: str, is_ours: bool) -> str:
        from openpyxl.formula.translate import Translator

        shared: dict[str, Translator] = {}  # a formula that is written once for many cells
        seen: set[int] = set()

        def cell(found: re.Match[str]) -> str:
            place, formula = _attribute(found, "r"), CELL_FORMULA.search(found[0])
            row, edited = int(re.sub(r"\D", "", place)), found[0]
            if formula:
                text, attributes = html.unescape(formula["body"] or ""), formula["attributes"]
                if 't="shared"' in attributes:
                    if text:
                        shared[_attribute(formula, "si")] = Translator(f"={text}", place)
                    text, attributes = shared[_attribute(formula, "si")].translate_formula(place)[1:], ""
                elif is_ours and len({*re.findall(r"\d+", "".join(AREAS.findall(attributes)))}) > 1:
                    raise BrokenReferenceError(f"the formula in {place} fills several rows")
                if not (is_ours and row in self._dropped):
                    text = html.escape(self._rows.formula(text, is_ours, row), quote=False)
                    edited = edited.replace(
                        formula[0], f"<{formula['tag']}{attributes}>{text}</{formula['tag']}>"
                    )
            return edited.replace(f' r="{place}"', f' r="{self._rows.area(place)}"', 1) if is_ours else edited

        def row(found: re.Match[str]) -> str:
            edited, number = CELL.sub(cell, found[0]), int(_attribute(found, "r"))
            seen.add(number)
            return (
                ""
                if number in self._dropped
                else edited.replace(f' r="{number}"', f' r="{self._rows.row(number)}"', 1)
            )

        head, mark, tail = xml.rpartition("sheetData>")
        head = ROW.sub(row, head) if is_ours else CELL.sub(cell, head) if CELL_FORMULA.search(head) else head
        if is_ours and not self._dropped <= seen:
            raise BrokenReferenceError("its rows are stored in an unusual way")
        xml = head + mark + self._formulas(tail, is_ours)
        return self._areas(xml) if is_ours else xml

    def _formulas(self, xml: str, is_on_sheet: bool) -> str:
        def moved(found: re.Match[str]) -> str:
            body = found["body"] or ""
            if "<" in body:  # it only wraps the formula
                return found[0].replace(body, self._formulas(body, is_on_sheet))
            formula = self._rows.formula(html.unescape(body), is_on_sheet)
            return found[0].replace(f">{body}</", f">{html.escape(formula, quote=False)}</")

        return FORMULA.sub(moved, xml)

    def _areas(self, xml: str) -> str:
        def moved(areas: str) -> str:
            return " ".join(filter(None, map(self._rows.area, areas.split())))

        def surviving(found: re.Match[str]) -> str:
            areas = " ".join(AREAS.findall(found[0]))
            if found["name"] == "mergeCell" and moved(areas) and not moved(areas.partition(":")[0]):
                raise BrokenReferenceError(f"the merged cells {areas} have their value in a dropped row")
            return found[0] if moved(areas) or not areas else ""

        xml = AREAS.sub(lambda areas: moved(areas[0]) or "A1", ON_AREA.sub(surviving, xml))
        return EMPTY_LIST.sub("", COUNT.sub(r"\1", xml))

    def _notes(self, xml: str) -> str:
        return self._anchors(
            NOTE_SHAPE.sub(lambda shape: "" if self._starts_in_dropped(shape[0]) else shape[0], xml)
        )

    def _drawings(self, xml: str) -> str:
        if any("blip" in anchor[0] and self._starts_in_dropped(anchor[0]) for anchor in ANCHOR.finditer(xml)):
            raise BrokenReferenceError("a picture lies in a dropped row")
        return self._anchors(xml)

    def _starts_in_dropped(self, xml: str) -> bool:
        return any(int(row) + 1 in self._dropped for row in ANCHOR_ROW.findall(xml)[:1])

    def _anchors(self, xml: str) -> str:
        return ANCHOR_ROW.sub(lambda row: str(self._rows.row(int(row[0]) + 1) - 1), xml)

    def _forget_calculations(self, book: str, sheets: list[str]) -> None:
        """A spreadsheet rebuilds both: the order in which it computes the cells, and results that are missing."""
        for name in [name for name in self._parts if name.endswith("calcChain.xml")]:
            del self._parts[name]
            for part in ("[Content_Types].xml", _links_of(book)):
                self._edit(part, lambda xml: CALCULATION_ORDER.sub("", xml))
        if self._rows.changes_values:
            log.info(
                "Some formulas read other rows, so the workbook computes all its formulas when it is opened"
            )
            for part in sheets:
                self._edit(part, lambda xml: CELL.sub(_without_result, xml))


def _without_result(cell: re.Match[str]) -> str:
    return VALUE.sub("", cell[0]) if CELL_FORMULA.search(cell[0]) else cell[0]


def _links_of(part: str) -> str:
    return posixpath.join(posixpath.dirname(part), "_rels", f"{posixpath.basename(part)}.rels")


def _attribute(element: re.Match[str], name: str) -> str:
    if not (found := re.search(rf'\s{name}="([^"]+)"', element["attributes"])):
        raise BrokenReferenceError("its rows are stored in an unusual way")
    return found[1]

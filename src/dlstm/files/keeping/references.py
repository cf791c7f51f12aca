"""References to a sheet's cells, as they read once some of its rows are gone."""

import bisect
import re
from collections.abc import Set

ROW = re.compile(r"\d+")
AREA = r"\$?[A-Z]{1,3}\$?\d+(?::\$?[A-Z]{1,3}\$?\d+)?|\$?\d+:\$?\d+|\$?[A-Z]{1,3}:\$?[A-Z]{1,3}"
# Strings and the brackets of tables and other workbooks come first, so that nothing in them is read as a cell.
FORMULA_PART = re.compile(
    rf"""
    "[^"]*"
    | (?<![\w.$])(?:(?P<sheet>'(?:[^']|'')+'|(?:\[\d+\])?[\w.:]+)!)?(?P<area>{AREA})(?![\w.(\[!])
    | '(?:[^']|'')+'!
    | (?P<unknown> \[[^\]]*\] | \b(?:INDIRECT|OFFSET|ROW)\(  # what may stand for any cells, as a name may too
        | (?<![\w.])(?!TRUE|FALSE)[^\W\d][\w.]*+(?![(!]))
    """,
    re.VERBOSE,
)


class BrokenReferenceError(Exception):
    """Its message says what would break."""


class Renumbering:
    def __init__(self, title: str, dropped: Set[int]) -> None:
        self._title, self._dropped = title, sorted(dropped)
        self.changes_values = (
            False  # whether a formula reads beyond its own row, so that its result may change
        )

    def row(self, number: int) -> int:
        """For a dropped row, the number that the next kept row gets."""
        return number - bisect.bisect_left(self._dropped, number)

    def area(self, area: str) -> str | None:
        """None if all of its rows are dropped."""
        if not (rows := [int(row) for row in ROW.findall(area)]):
            return area
        first, last = self.row(rows[0]), self.row(rows[-1] + 1) - 1
        ends = iter((first, last))
        return ROW.sub(lambda _: str(next(ends)), area) if first <= last else None

    def formula(self, formula: str, is_on_sheet: bool, row: int | None = None) -> str:
        """`row` is that of the formula's own cell, and None for the formula of a name, a rule or a chart."""

        def moved(part: re.Match[str]) -> str:
            self.changes_values |= bool(row and part["unknown"])
            sheet = (part["sheet"] or "").removeprefix("'").removesuffix("'").replace("''", "'")
            if ":" in sheet:
                raise BrokenReferenceError(f"the formula ={formula} spans several sheets")
            if not part["area"] or not (sheet.casefold() == self._title.casefold() if sheet else is_on_sheet):
                return part[0]
            is_local = is_on_sheet and {*ROW.findall(part["area"])} == {str(row)}
            self.changes_values |= bool(row) and not is_local
            if (area := self.area(part["area"])) is None:
                raise BrokenReferenceError(
                    f"the formula ={formula} reads {part['area']}, which would be dropped"
                )
            return part[0].removesuffix(part["area"]) + area

        return FORMULA_PART.sub(moved, formula)

"""How a spreadsheet reads a cell: as a number, as a formula or as text."""

import re

FORMULA_STARTS = ("=", "+", "-", "@")
NUMBER = re.compile(r"[-+]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]+)?")
SPREADSHEET_ERROR = re.compile(r"#(N/A|DIV/0!|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|CALC!|ERROR!)")
MISSING = {"", "-", "--", "–", "—", "?", ".", "na", "n/a", "n.a.", "<na>", "nan", "null"}


def is_missing(text: str) -> bool:
    return text.casefold() in MISSING or SPREADSHEET_ERROR.fullmatch(text) is not None


def defuse(cell: str) -> str:
    """Keep text from becoming a formula when a spreadsheet opens a CSV file.

    It gets an apostrophe, the spreadsheets' own mark for text. Numbers such as -1.5 stay.
    """
    bare = cell.strip()
    is_formula = bare.startswith(FORMULA_STARTS) and len(bare) > 1 and not NUMBER.fullmatch(bare)
    return f"'{cell}" if is_formula else cell

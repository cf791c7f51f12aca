"""Keep text from becoming a formula when a spreadsheet opens a CSV file."""

import re

FORMULA_STARTS = ("=", "+", "-", "@")
NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")


def defuse(cell: str) -> str:
    """Prefix an apostrophe, the spreadsheets' own mark for text. Numbers such as -1.5 stay."""
    bare = cell.strip()
    is_formula = bare.startswith(FORMULA_STARTS) and len(bare) > 1 and not NUMBER.fullmatch(bare)
    return f"'{cell}" if is_formula else cell

"""Whether the lines of a file depend on each other, so that dropping one would break it."""

import itertools
import re
from collections import Counter

from dlstm.files.sheet import Sheet
from dlstm.support.errors import DlstmError

SAMPLE = 2000  # lines
FIELD = re.compile(r"[%#@]\w+|[A-Z][A-Z0-9]{1,3}(?= )|[\w.-]{1,20}(?=\s*[:=;]|\s{2,}-)")
SYNTAX = re.compile(r"[\s()\[\]{};,]+|\s*(</?[^<>]*>\s*)+|.*[{\[(]\s*|```.*|.* --> .*")


def refuse_records(sheet: Sheet) -> None:
    from pygments.lexers import find_lexer_class_for_filename

    lines = [row.cells[0].rstrip() for row in itertools.islice(sheet.rows(), SAMPLE)]
    lexer = find_lexer_class_for_filename(sheet.name.removesuffix(".gz"))
    if lexer and lexer.name != "Text only":
        sign = f"its name is that of a {lexer.name} file"
    elif _has_records(lines):
        sign = "its lines form records"
    elif _has_syntax(lines):
        sign = "its lines look like markup or code"
    else:
        return
    raise DlstmError(
        f"{sheet.name}: {sign}, so dropping lines would break it. Export it as a table, with a row for each "
        "record. If each line is a text of its own, say --lines."
    )


def _has_records(lines: list[str]) -> bool:
    """Most lines name a field and several names recur, or blank lines part blocks that begin alike."""
    filled = list(filter(None, lines))
    fields = Counter(found[0] for found in map(FIELD.match, filled) if found)
    recurring = [count for count in fields.values() if count > 1]
    if len(recurring) > 2 and 2 * sum(recurring) > len(filled):
        return True
    blocks = [list(block) for is_filled, block in itertools.groupby(lines, bool) if is_filled]
    starts = {re.sub(r"\d+", "0", block[0].split()[0]) for block in blocks}
    are_several = len(blocks) > 2 or (len(blocks) == 2 and bool(recurring))
    return are_several and len(starts) == 1 and min(map(len, blocks[:-1])) > 1


def _has_syntax(lines: list[str]) -> bool:
    """Many lines open or close something, or are indented under others."""
    filled = list(filter(None, lines))
    indented = sum(line.startswith(("  ", "\t")) for line in filled)
    structural = sum(bool(SYNTAX.fullmatch(line[:1000])) for line in filled)
    return structural > max(1, len(filled) / 10) or max(1, len(filled) / 4) < indented < len(filled)

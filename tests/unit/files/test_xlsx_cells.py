"""Cells that spreadsheets write and openpyxl does not."""

import csv
import zipfile
from pathlib import Path

import openpyxl

BLANK = '<c r="{}" t="str"><f>IF(A2="","missing","")</f><v></v></c>'


def scored(command, *rows):
    """Each row is the XML of its cells, under the header first, second, note."""
    book = openpyxl.Workbook()
    book.active.append(["first", "second", "note"])
    book.save("plain.xlsx")
    added = "".join(f'<row r="{number}">{cells}</row>' for number, cells in enumerate(rows, 2))
    with zipfile.ZipFile("plain.xlsx") as plain, zipfile.ZipFile("pairs.xlsx", "w") as edited:
        for part in plain.namelist():
            edited.writestr(part, plain.read(part).replace(b"</sheetData>", f"{added}</sheetData>".encode()))
    warnings = command("score", "--input", "pairs.xlsx", "--output", "scored.csv").err
    return list(csv.DictReader(Path("scored.csv").read_text("utf-8-sig").splitlines())), warnings


def texts(number, *values):
    cells = zip("ABC", values, strict=False)
    return "".join(
        f'<c r="{column}{number}" t="inlineStr"><is><t>{text}</t></is></c>' for column, text in cells
    )


def test_a_formula_whose_result_is_empty_text_is_an_empty_cell(command):
    rows, warnings = scored(
        command,
        texts(2, "a cat sits", "a cat rests") + BLANK.format("C2"),
        texts(3, "a dog runs", "a dog walks") + '<c r="C3"><f>A3</f><v/></c>',  # never computed
        "".join(BLANK.format(f"{column}4") for column in "ABC"),  # filled down
    )
    assert [row["note"] for row in rows] == ["", "'=A3"]
    assert "Warning" not in warnings


def test_an_escaped_emoji_is_read(command):
    rows, _ = scored(command, texts(2, "a cat _xD83D__xDE00_", "a cat rests", "half _xD83D_"))
    assert (rows[0]["first"], rows[0]["note"]) == ("a cat 😀", "half \N{REPLACEMENT CHARACTER}")

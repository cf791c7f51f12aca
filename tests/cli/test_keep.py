"""`--keep` gives the input less its rows."""

import json
import zipfile

import openpyxl
import pandas as pd
import pyarrow.parquet as pq
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table

TEXTS = ["It leaks", "It leaks!", "It hums", "it hums", "It smokes"]
FRAME = pd.DataFrame({"text": TEXTS, "cost": range(5)})


def keep(command, name, *options, **more):
    return command("duplicates", "-i", name, "--column", "text", "--keep", f"kept-{name}", *options, **more)


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Our list"
    sheet.append(["text", "zip", "twice"])
    for row, text in enumerate(TEXTS, 2):
        sheet.append([text, row, f'=B{row}*2&"B6"'])
        sheet[f"B{row}"].number_format = "00000"
        sheet[f"A{row}"].hyperlink = f"https://example.org/{row}"
        sheet[f"A{row}"].comment = Comment(f"Note {row}", "Kim")
    return book


def test_a_workbook_keeps_all_but_the_rows(command, tmp_path, book):
    sheet, other = book.active, book.create_sheet("Sums")
    other.append(["=SUM('Our list'!B2:B6)", "='Our list'!$B$6", "=A6"])
    sheet.add_table(Table(displayName="Faults", ref="A1:C6"))
    sheet.add_data_validation(DataValidation("whole", sqref="B3"))
    book.defined_names["zips"] = DefinedName("zips", attr_text="'Our list'!$B$3:$B$6")
    (chart := BarChart()).add_data(Reference(sheet, 2, 2, 2, 6))
    other.add_chart(chart, "A3")
    book.save(tmp_path / "a.xlsx")
    keep(command, "a.xlsx", "--sheet", "Our list")
    kept = openpyxl.load_workbook(tmp_path / "kept-a.xlsx")
    assert [
        (
            text.value,
            text.hyperlink.target[-1],
            text.comment.text,
            code.value,
            code.number_format,
            twice.value,
        )
        for text, code, twice in kept.active[2:9]
        if text.value
    ] == [
        (TEXTS[old - 2], str(old), f"Note {old}", old, "00000", f'=B{new}*2&"B6"')
        for new, old in enumerate((2, 4, 6), 2)
    ]
    assert [cell.value for cell in kept["Sums"][1]] == ["=SUM('Our list'!B2:B4)", "='Our list'!$B$4", "=A6"]
    assert kept.active.tables["Faults"].ref == "A1:C4" and not kept.active.data_validations.dataValidation
    assert kept.defined_names["zips"].attr_text == "'Our list'!$B$3:$B$4"
    assert b"$B$2:$B$4" in zipfile.ZipFile(tmp_path / "kept-a.xlsx").read("xl/charts/chart1.xml")


@pytest.mark.parametrize(("total", "results"), [("=1+1", [7, 7, 7]), ("=SUM(B2:B6)", [None] * 3)])
def test_shared_formulas_move_and_only_results_that_hold_stay(command, tmp_path, book, total, results):
    book.active["E1"] = total
    book.save(tmp_path / "plain.xlsx")
    with (
        zipfile.ZipFile(tmp_path / "plain.xlsx") as plain,
        zipfile.ZipFile(tmp_path / "a.xlsx", "w") as as_excel,
    ):
        for name in plain.namelist():
            content = plain.read(name)
            for row in range(2, 7):
                shared = {2: "<f>B2</f>", 3: '<f t="shared" ref="C3:C6" si="0">B3</f>'}.get(
                    row, '<f t="shared" si="0"/>'
                )
                content = content.replace(
                    f'<f>B{row}*2&amp;"B6"</f><v />'.encode(), f"{shared}<v>7</v>".encode()
                )
            as_excel.writestr(name, content)
    keep(command, "a.xlsx")
    for data_only, expected in ((False, ["=B2", "=B3", "=B4"]), (True, results)):
        sheet = openpyxl.load_workbook(tmp_path / "kept-a.xlsx", data_only=data_only).active
        assert [cell.value for cell in sheet["C"][1:]] == expected


def test_a_workbook_that_needs_a_dropped_row_is_refused_and_csv_is_offered(command, tmp_path, book):
    book.active["C4"] = "=C3+B4"
    book.save(tmp_path / "a.xlsx")
    error = keep(command, "a.xlsx", "-o", "groups.csv", status=2).err
    assert "=C3+B4" in error and ".csv" in error
    assert [path.name for path in tmp_path.iterdir()] == ["a.xlsx"]
    command("duplicates", "-i", "a.xlsx", "--column", "text", "--keep", "kept.csv")
    assert pd.read_csv(tmp_path / "kept.csv", dtype=str).zip.tolist() == ["00002", "00004", "00006"]


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table"])
def test_json_keeps_its_shape(command, tmp_path, orient):
    frame = FRAME.set_axis(list("vwxyz")) if orient == "index" else FRAME.set_axis([3, 4, 7, 8, 20])
    frame.to_json(tmp_path / "a.json", orient=orient, indent=2)
    keep(command, "a.json")
    assert json.loads((tmp_path / "kept-a.json").read_text()) == json.loads(frame[::2].to_json(orient=orient))


def test_json_keeps_its_outer_keys_and_its_numbers_to_the_letter(command, tmp_path):
    rows = [
        '{"text": "It leaks", "cost": 1.10}',
        '{"text": "It leaks]"}',
        '{"text": "It hums", "cost": 1e400}',
    ]
    whole = '{{"page": {{"next": null}}, "rows": [\n {}\n], "price": 0.1234567890123456789}}\n'
    (tmp_path / "a.json").write_text(whole.format(",\n ".join(rows)))
    keep(command, "a.json")
    assert (tmp_path / "kept-a.json").read_text() == whole.format(",\n ".join(rows[::2]))


def test_parquet_keeps_its_types_and_its_metadata(command, tmp_path):
    FRAME.astype({"text": "category", "cost": "int8"}).to_parquet(tmp_path / "a.parquet")
    keep(command, "a.parquet")
    whole, kept = (pq.read_table(tmp_path / name) for name in ("a.parquet", "kept-a.parquet"))
    assert kept.schema.equals(whole.schema, check_metadata=True) and kept["cost"].to_pylist() == [0, 2, 4]


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("kept.csv", ["text;phone\r\n", "It leaks;+44 1\r\n", "It leaks;+44 2\r\n"]),
        ("kept.jsonl", ['{"text":"Owls"}\n', '{"text":"It leaks", "n":1.0}\n', '{"text":"It leaks"}\n']),
    ],
)
def test_standard_input_keeps_its_lines(command, tmp_path, name, lines):
    command("duplicates", "-i", "-", "--column", "text", "--keep", name, stdin="".join(lines))
    assert (tmp_path / name).read_bytes() == "".join(lines[:2]).encode()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "BEGIN:VCARD\nFN:Kim\nEND:VCARD\nBEGIN:VCARD\nFN:Lee\nEND:VCARD\n"),
        ("a.txt", "PT J\nAU Kim\nTI Owls\nER\n\nPT J\nAU Kim\nTI Bats\nER\n"),
        ("a.srt", "1\n00:01 --> 00:02\nYes\n\n2\n00:03 --> 00:04\nYes\n"),
        ("a.txt", "<list>\n<item>\nOwls\n</item>\n<item>\nBats\n</item>\n</list>\n"),
        ("a.txt", "def one():\n    return 1\ndef two():\n    return 1\n"),
        ("a.sql", "COMMIT\nCOMMIT\n"),
    ],
    ids=range(6),
)
def test_lines_that_depend_on_each_other_are_not_dropped(command, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert "would break it" in command("duplicates", "-i", name, "--keep", "kept", status=2).err
    assert not (tmp_path / "kept").exists()
    command("duplicates", "-i", name, "--keep", "kept", "--lines")
    assert len((tmp_path / "kept").read_text()) < len(content)

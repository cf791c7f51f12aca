"""Users' files: every way of saving the same pairs reads alike."""

import csv
import datetime
import gzip
import io
import json
import re

import openpyxl
import pandas as pd
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from saving import delimited, json_lines, parquet, save, tabbed, workbook

from dlstm.files.limits import check_length
from dlstm.files.opening import BLOCK
from dlstm.files.pair_file import open_pairs
from dlstm.files.sheet import Layout
from dlstm.files.writing import arrow_types, write_rows
from dlstm.support.errors import DlstmError
from dlstm.text.decoding import read_lines

HEADER = ["id", "Sentence A", "SENTENCE_B", "score"]
ROWS = [
    ["1", "A café opens, at last", 'He said "no" to it', "3.5"],
    ["2", "An owl is hooting", "NA", "1.0"],
    ["3", "007", "null", "4.25"],
    ["4", "The fox runs", "A fox is running", "5.0"],
]
PAIRS = [tuple(row[1:3]) for row in ROWS]


CLEAN = delimited([HEADER, *ROWS])
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
SAVED = {
    "clean": CLEAN,
    **{
        encoding: CLEAN.encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
    },
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "gzip": gzip.compress(CLEAN.encode()),
    "all quoted": delimited([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
    "decimal commas": delimited([HEADER, *ROWS], delimiter=";").replace(".", ","),
    "decimal commas, no header": delimited(ROWS, delimiter=";").replace(".", ","),
    "sep hint": "sep=|\n" + delimited([HEADER, *ROWS], delimiter="|"),
    "title and blank rows": "My pairs, second try\n\n" + CLEAN.replace("\n2,", "\n,,,\n\n2,") + "\n",
    "no header": delimited(ROWS),
    "other names": delimited([["n", "before", "after", "rating"], *ROWS[::3], *ROWS[::3]]),
    "tsv, bare quotes": "".join("\t".join(row) + "\n" for row in [HEADER, *ROWS]),
    "tsv, from Excel": delimited([HEADER, *ROWS], delimiter="\t"),
    "json lines": "\n".join(map(json.dumps, RECORDS)),
    "json": json.dumps(RECORDS, indent=1),
    "xlsx": workbook(notes=[["by me"]], pairs=[["My pairs"], [], HEADER, *ROWS]),
    "parquet": parquet(RECORDS),
    **{
        f"pandas, {orient}": pd.DataFrame(RECORDS).to_json(orient=orient)
        for orient in ("columns", "index", "split", "table", "values")
    },
    "pandas, unnamed columns": pd.DataFrame(ROWS).to_csv(index=False),
    "json, a list for each column": json.dumps(pd.DataFrame(RECORDS).to_dict("list"), indent=1),
    "json, inside an object": json.dumps({"version": 2, "pairs": RECORDS}),
    "json lines of lists": json_lines([HEADER, *ROWS]),
    "padded title, no header": tabbed([["My pairs", "", "", ""], *ROWS]),
    "long names": delimited([["No.", "What the pupil wrote", "What we hoped for", "Are they alike?"], *ROWS]),
    **{
        f"both in one cell, {name}": delimited(
            [["PairID", "Text", "Score"], *([f"ENG-{n}", f"{a}{gap}{b}", score] for n, a, b, score in ROWS)]
        )
        for name, gap in {"line break": "\n", "tab": "\t", "escape": "\\n"}.items()
    },
    "both in one list": json_lines({"texts": pair, "label": 1} for pair in PAIRS),
}


def read(folder, content, **layout):
    with open_pairs(save(folder / "pairs", content), Layout(**layout)) as file:
        file.count_checked(check_length)
        return [file.sentences(row) for row in file.rows()]


@pytest.mark.parametrize("way", SAVED)
def test_reads_as_the_clean_file(tmp_path, way):
    assert read(tmp_path, SAVED[way]) == (PAIRS[::3] * 2 if way == "other names" else PAIRS)


@pytest.mark.parametrize("delimiter", ",;\t")
def test_quoted_line_breaks(tmp_path, delimiter):
    rows = [["text1", "text2"], ["one\ntwo", "three"], ["four", 'five "5"\n\nsix']]
    assert read(tmp_path, delimited(rows, delimiter=delimiter)) == list(map(tuple, rows[1:]))


def test_bare_quotes_in_tsv_swallow_no_row(tmp_path):
    rows = [('"We will', "go on"), ('and on"', "for ever"), ('"Yes"', "he said")]
    assert read(tmp_path, "s1\ts2\n" + "".join(f"{first}\t{second}\n" for first, second in rows)) == rows


@given(
    st.lists(
        st.tuples(*[st.text('ab ,;"\n\té', min_size=1).map(lambda text: f"x{text}x")] * 2),
        min_size=1,
        max_size=5,
    )
)
def test_any_csv_that_python_writes_reads_back(tmp_path_factory, pairs):
    assert read(tmp_path_factory.mktemp("csv"), delimited([("first", "second"), *pairs])) == pairs


def test_columns_named_by_flags(tmp_path):
    content = "x,y,z\nred fox,grey owl,brown otter\n"
    assert read(tmp_path, content, first="Z", second="x") == [("brown otter", "red fox")]
    assert read(tmp_path, content, first="2", second="3", header=False) == [
        ("y", "z"),
        ("grey owl", "brown otter"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("cat,dog\nfox,owl\n", "line 1: cat, dog could be a header or a row"),
        ("a b,c d,e f\ng h,i j,k l\n", "cannot tell which two"),
        ("a b;c d,e f\ng h;i j,k l\n", "could separate its columns"),
        ("id,title,tag,seen\n1,Red wool socks,socks,last spring\n", "cannot tell which two"),
        ("only one column\nof sentences\n", "has one column"),
        ("s1,s2\na,b\nwell, yes,no\n", "line 3: 3 cells"),
        ('s1,s2\na,b\n"open,c\nd,e\n', "line 3: a cell opens with a quote"),
        ("s1,s2,s1\na,b,c\n", "2 columns named"),
        ('{"s1": "a", "s2": "b"}\n{"s1": \n', "line 2 is not valid JSON"),
        (b"PK\x03\x04 cut off", "as an xlsx file"),
        (b"PAR1 cut off", "as a Parquet file"),
        (b"\x89PNG\0\0\0\r" + bytes(range(256)), "not a text file"),
        (workbook(one=[HEADER, *ROWS], two=[HEADER, *ROWS]), "--sheet"),
        ("id,text\nr1,A fox runs\nr2,An owl hoots\n", "cannot tell which two"),
        ("label,topic,text\n1,birds,An owl hoots\n0,foxes,A fox runs\n", "cannot tell which two"),
        ("A fox runs.,An owl hoots.\n" * 150 + "A red, old fox runs.,An owl\n", "line 151: 3 cells"),
        ('{"s1": ["a", "b"], "s2": ["c"]}', "differ in length"),
        ('{"train": [{"s1": "a"}], "test": [{"s1": "b"}]}', "2 lists of rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_an_ambiguous_or_broken_file_is_explained(tmp_path, content, message):
    with pytest.raises(DlstmError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("source,target,before,after", "source and target, or before and after"),
        ("x,y,before,after,premise,hypothesis,text1,text2", "text1 and text2, or premise and hypothesis"),
    ],
)
def test_two_readings_are_named_and_the_advice_works(tmp_path, header, message):
    content = f"{header}\nnews,de" + ",A fox runs,An owl hoots" * (header.count(",") // 2)
    with pytest.raises(DlstmError, match=f"{message}.*--first"):
        read(tmp_path, content)
    assert read(tmp_path, content, first="before", second="after") == [("A fox runs", "An owl hoots")]


def test_sentences_are_found_wherever_they_start(tmp_path):
    rows = [[n, "", "", "to do"] for n in range(120)] + [
        [n, "A fox runs", "An owl hoots", ""] for n in range(300)
    ]
    assert read(tmp_path, delimited([["id", "x", "y", "note"], *rows]))[-1] == ("A fox runs", "An owl hoots")


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ("Pupil answer,Ideal answer\nA fox runs,It runs\n", ("A fox runs", "It runs")),
        ("The hypothesis,The premise\nIt runs,A fox runs\n", ("A fox runs", "It runs")),
        (
            "id,title,tag,seen\n1,Red wool socks,socks,2020-01-02 10:11\n2,A tin cup,tea cup,3 May 2021\n",
            ("Red wool socks", "socks"),
        ),
        ("fox,wolf,4\nsource,target,1\nowl,hawk,4\n", ("fox", "wolf")),
    ],
    ids=range(4),
)
def test_known_names_or_a_single_reading_decide(tmp_path, content, first):
    assert read(tmp_path, content)[0] == first


def test_a_pair_of_words_is_not_taken_for_a_header(tmp_path):
    pairs = [("fox", "wolf"), ("owl", "hawk"), ("left", "right"), ("hen", "egg")]
    assert read(tmp_path, tabbed([*pair, 2.5] for pair in pairs)) == pairs


@pytest.mark.parametrize(
    ("content", "pairs", "warning"),
    [
        ("What he wrote,What she expected\nA fox runs,It runs\n", 2, "line 1: .* say --header"),
        ("Old wording,New wording\nA fox runs,It runs\n", 2, "line 1: .* If it is the header, say --header"),
        ("s1,s2,note\nA fox,An owl,ok\nA red, old fox,An owl\n", 2, "line 3: a comma between two words"),
        ("A fox runs.\tIt runs.\n" * 150 + "A fox\truns\tIt runs\n", 151, "line 151: 3 cells"),
    ],
    ids=range(4),
)
def test_a_doubtful_reading_comes_with_a_warning(tmp_path, caplog, content, pairs, warning):
    assert len(read(tmp_path, content)) == pairs
    (record,) = (record for record in caplog.records if record.levelname == "WARNING")
    assert re.search(warning, record.getMessage())


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (json_lines([{"text1": ["A", "fox"], "text2": "An owl"}]), "line 1: ['A', 'fox'] is not text"),
        (workbook(one=[["text1", "text2"], ["#REF!", "An owl"]]), "row 2: #REF! is not text"),
        (workbook(one=[["text1", "text2"], ["=C2&D2", "An owl"]]), "row 2: =C2&D2 is not text"),
        (workbook(one=[["text1", "text2"], [datetime.date(2020, 1, 2), "An owl"]]), "row 2: 2020-01-02"),
        ("text1,text2\n\ufefftext1,text2\n", "line 2: it repeats the header"),
    ],
    ids=range(5),
)
def test_what_is_not_a_sentence_keeps_its_row_and_gets_no_score(tmp_path, caplog, content, warning):
    assert [first for first, _ in read(tmp_path, content)] == [""]
    assert warning in caplog.text


def test_repeated_warnings_are_summed_up(tmp_path, caplog):
    read(tmp_path, "text1,text2\n" + "A fox,\n" * 40)
    assert len(caplog.messages) == 6
    assert re.match("35 more like this, 40 in all.*line 41: a sentence is empty", caplog.messages[-1])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le"])
@pytest.mark.parametrize("lines_before", [0, BLOCK // 5])
def test_the_encoding_is_found_wherever_it_shows(tmp_path, encoding, lines_before):
    lines = ["A fox"] * lines_before + ["€5 for “½ a café”"] * (1 + lines_before)
    assert read_lines(save(tmp_path / "text", "\n".join(lines).encode(encoding))) == lines


def test_a_workbook_damaged_anywhere_is_read_or_refused(tmp_path):
    refused = 0
    for position in range(4, len(SAVED["xlsx"]), 97):
        content = bytearray(SAVED["xlsx"])
        content[position] ^= 0xFF
        try:
            assert read(tmp_path, content) == PAIRS
        except DlstmError:
            refused += 1
    assert refused > 10


def written(suffix, rows):
    stream = io.BytesIO()
    write_rows(stream, suffix, ["=text", "number"], rows, lambda: arrow_types(rows, 2))
    stream.seek(0)
    return stream


def test_no_cell_becomes_a_formula():
    rows = [["=1+1", -2], [" @cmd", 0.5], ["-1.5", None], ["+SUM(A1)", 3]]
    cells = [row[0] for row in csv.reader(io.TextIOWrapper(written(".csv", rows)))]
    assert cells == ["'=text", "'=1+1", "' @cmd", "-1.5", "'+SUM(A1)"]
    sheet = openpyxl.load_workbook(written(".xlsx", rows)).active
    assert [list(row) for row in sheet.values] == [["=text", "number"], *rows]
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
    assert pq.read_table(written(".parquet", rows)).to_pydict()["number"] == [-2, 0.5, None, 3]


def test_odd_values_give_valid_files():
    rows = [[{"x": [float("nan")]}, 2**53 + 1], ["half \ud83d", 0.5]]
    records = json.load(written(".json", rows), parse_constant=pytest.fail)
    assert records[0] == {"=text": {"x": [None]}, "number": 2**53 + 1}
    assert pq.read_table(written(".parquet", rows)).to_pydict() == {
        "=text": ['{"x": [null]}', "half \\ud83d"],
        "number": ["9007199254740993", "0.5"],
    }
    assert openpyxl.load_workbook(written(".xlsx", rows)).active["B2"].value == "9007199254740993"


def test_json_is_known_by_its_start_wherever_its_first_accent_is(tmp_path):
    rows = [{"text1": "A fox runs " * 9, "text2": "An owl"}] * 13_000 + [
        {"text1": "A café", "text2": "A bar"}
    ]
    with open_pairs(save(tmp_path / "pairs", json.dumps(rows, ensure_ascii=False)), Layout()) as file:
        assert [file.sentences(row) for row in file.rows()][-1] == ("A café", "A bar")

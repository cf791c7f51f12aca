"""Users' files: every way of saving the same pairs reads alike."""

import csv
import gzip
import io
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dlstm.corpora.own import read_own
from dlstm.corpora.pairs import pair_key
from dlstm.support.errors import DlstmError
from dlstm.support.params import OwnSettings
from dlstm.tabular.pair_file import open_pairs
from dlstm.tabular.sheet import Layout
from dlstm.tabular.writing import arrow_types, write_rows

HEADER = ["id", "Sentence A", "SENTENCE_B", "score"]
ROWS = [
    ["1", "A café opens, at last", 'He said "no" to it', "3.5"],
    ["2", "An owl is hooting", "NA", "1.0"],
    ["3", "007", "null", "4.25"],
    ["4", "The fox runs", "A fox is running", "5.0"],
]
PAIRS = [tuple(row[1:3]) for row in ROWS]


def delimited(rows, **options):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **options}).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def parquet(rows):
    content = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows), content)
    return content.getvalue()


CLEAN = delimited([HEADER, *ROWS])
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
SAVED = {
    "clean": CLEAN,
    **{encoding: CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")},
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
}


def read(folder, content, **layout):
    (folder / "pairs").write_bytes(content.encode() if isinstance(content, str) else content)
    with open_pairs(folder / "pairs", Layout(**layout)) as file:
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
        ("cat,dog\nfox,owl\n", "line 1: cat, dog could be a header or a pair"),
        ("a b,c d,e f\ng h,i j,k l\n", "cannot tell which two"),
        ("a b;c d,e f\ng h;i j,k l\n", "could separate its columns"),
        ("only one column\nof sentences\n", "has one column"),
        ("s1,s2\na,b\nwell, yes,no\n", "line 3: 3 cells"),
        ('s1,s2\na,b\n"open,c\nd,e\n', "line 3: a cell opens with a quote"),
        ("s1,s2,s1\na,b,c\n", "2 columns named"),
        ('{"s1": "a", "s2": "b"}\n{"s1": \n', "line 2 is not valid JSON"),
        (b"PK\x03\x04 cut off", "as an xlsx file"),
        (b"PAR1 cut off", "as a Parquet file"),
        (b"\x89PNG\0\0\0\r" + bytes(range(256)), "not a text file"),
        (workbook(one=[HEADER, *ROWS], two=[HEADER, *ROWS]), "--sheet"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_an_ambiguous_or_broken_file_is_explained(tmp_path, content, message):
    with pytest.raises(DlstmError, match=message):
        read(tmp_path, content)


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


def own(folder, rows, header=("a", "b", "label"), **settings):
    (folder / "own.csv").write_text(delimited([header, *rows], delimiter=";"))
    return read_own(OwnSettings(train=str(folder / "own.csv"), **settings))


def test_a_seeded_split_keeps_duplicates_together(tmp_path):
    rows = [
        row for n in range(40) for row in ([f"fox {n}", f"owl {n}", n % 2], [f"Owl {n}!", f"fox {n}", n % 2])
    ]
    splits, score_range, _ = own(tmp_path, rows)
    keys = [{pair_key(pair.first, pair.second) for pair in pairs} for pairs in splits.values()]
    assert list(map(len, keys)) == [28, 6, 6]
    assert sum(map(len, splits.values())) == 80
    assert score_range == (0, 1)
    assert own(tmp_path, rows)[0] == splits != own(tmp_path, rows, seed=2)[0]


def test_own_splits_labels_and_decimal_commas(tmp_path, caplog):
    rows = [
        [
            f"fox {n}",
            f"owl {n}",
            f"-{n},5",
            ["neutral", "Entailment"][n % 2],
            ["Train", "validation", "TEST"][n % 3],
        ]
        for n in range(9)
    ]
    splits, score_range, counts = own(
        tmp_path, [*rows, ["fox", "", "1", "neutral", "test"]], ("a", "b", "Score", "label", "split")
    )
    assert [(pair.score, pair.entailment) for pair in splits["dev"]] == [
        (-1.5, "ENTAILMENT"),
        (-4.5, "NEUTRAL"),
        (-7.5, "ENTAILMENT"),
    ]
    assert (score_range, counts["incomplete_rows"]) == ((-8.5, -0.5), 1)
    assert "line 11: left out" in caplog.text


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        ([1, 2, "high"], "line 4: the score 'high'"),
        ([1] * 20, "two different scores"),
        ([1, 2, 1, 2], "Give more pairs"),
    ],
)
def test_pairs_that_cannot_be_trained_on(tmp_path, scores, message):
    with pytest.raises(DlstmError, match=message):
        own(tmp_path, [[f"fox {n}", "owl", score] for n, score in enumerate(scores)], ("a", "b", "score"))


def test_both_sick_releases(mirror):
    if not (mirror / "sick/full").is_dir():
        pytest.skip("this mirror lacks the one-file release")
    full, score_range, _ = read_own(OwnSettings(train=str(mirror / "sick/full/SICK.txt")))
    files = {"train": "SICK_train.txt", "dev": "SICK_trial.txt", "test": "SICK_test_annotated.txt"}
    semeval, _, _ = read_own(
        OwnSettings(**{split: str(mirror / "sick" / name) for split, name in files.items()})
    )
    assert sum(map(len, full.values())) == 9840
    assert list(map(len, semeval.values())) == [4500, 500, 4927]
    assert score_range == (1, 5)
    assert [(splits["train"][0].score, splits["train"][0].entailment) for splits in (full, semeval)] == [
        (4.5, "NEUTRAL")
    ] * 2

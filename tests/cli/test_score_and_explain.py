"""The command line, on the shipped model."""

import csv
import io
import json

import numpy as np
import openpyxl
import pyarrow.parquet as pq
import pytest

from dlstm.text.wa import read_wa

PAIRS = "id,Sentence1,sentence2,note\n007,A man plays a guitar,A man plays music,=1+1\n2,,An owl,NA\n"
PAIRS += '3,qzxqzxq,"An owl,\nhooting",\n'


@pytest.fixture
def dlstm(command, tmp_path):
    (tmp_path / "pairs.csv").write_text(PAIRS)
    return command


def test_one_pair(dlstm, model):
    result = json.loads(dlstm("score", "A fox runs", "A fox is not running", "--json").out)
    assert result["relatedness"] == pytest.approx(
        model.similarity("A fox runs", "A fox is not running"), abs=1e-6
    )
    assert f"{result['relatedness']:.2f}" in dlstm("score", "A fox runs", "A fox is not running").out


def test_a_file_keeps_its_rows_and_columns(dlstm, model):
    output = dlstm("score", "--input", "-", stdin=PAIRS)
    header, *rows = csv.reader(io.StringIO(output.out))
    assert header == ["id", "Sentence1", "sentence2", "note", "relatedness", "entailment"]
    assert [(row[0], row[3]) for row in rows] == [("007", "'=1+1"), ("2", "NA"), ("3", "")]
    assert float(rows[0][4]) == pytest.approx(model.similarity(*rows[0][1:3]), abs=1e-6)
    assert rows[1][4:] == ["", ""]
    assert 1 <= float(rows[2][4]) <= 5
    assert "line 3: a sentence is empty" in output.err
    assert "line 4: no word of 'qzxqzxq'" in dlstm("score", "--input", "pairs.csv", "--model", "sick").err


def test_the_extension_names_the_format(dlstm, tmp_path):
    for name in ("out.jsonl", "out.xlsx", "out.parquet"):
        dlstm("score", "--input", "pairs.csv", "--output", name)
    records = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert pq.read_table("out.parquet").to_pylist() == records
    assert list(openpyxl.load_workbook("out.xlsx").active.values)[1] == tuple(records[0].values())
    again = json.loads(dlstm("score", "--input", "out.parquet", "--json").out.splitlines()[0])
    assert again["predicted_relatedness"] == again["relatedness"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["score", "--input", "long.csv"], "long.csv, line 6: a sentence of 6,000 characters"),
        (["score", "--input", "absent.csv"], "Cannot read absent.csv"),
        (["score", "--input", "pairs.csv", "--model", "."], "not a model folder"),
        (["score", "--input", "pairs.csv", "--first", "x", "--second", "id"], "has no column 'x'"),
        (["score", "only one"], "two sentences"),
        (["search", "--input", "pairs.csv"], "either a query"),
        (["embed", "--input", "-"], "is empty"),
    ],
)
def test_bad_input_exits_2_and_leaves_the_output_alone(dlstm, tmp_path, arguments, message):
    (tmp_path / "long.csv").write_text(PAIRS + f"4,{'a' * 6000},b,\n")
    (tmp_path / "out.csv").write_text("precious")
    assert message in dlstm(*arguments, "--output", "out.csv", status=2).err
    assert (tmp_path / "out.csv").read_text() == "precious"
    assert len(list(tmp_path.iterdir())) == 3


def test_embed_keeps_one_row_for_each_line(dlstm, model):
    dlstm("embed", "--input", "-", "--output", "vectors.npy", stdin="\ufeffA fox\r\n\r\nAn owl\r\n\r\n")
    np.testing.assert_array_equal(
        np.load("vectors.npy"), [model.encode("A fox"), np.zeros(50), model.encode("An owl")]
    )


def test_explain_writes_a_wa_file_that_covers_each_token_once(dlstm, tmp_path):
    dlstm("explain", "--input", "pairs.csv", "--output", "out.wa")
    pairs = read_wa(tmp_path / "out.wa")
    assert [pair.id for pair in pairs] == ["1", "2", "3"]
    for pair in pairs[::2]:
        for side, tokens in enumerate(pair.tokens):
            assert sorted(index for link in pair.links for index in link.sides[side]) == list(
                range(len(tokens))
            )
        assert all((link.label == "EQUI") == (link.score == 5) for link in pair.links)
    scores = json.loads(dlstm("ists-score", "out.wa", "out.wa", "--json").out)
    assert [scores[name] for name in ("ali", "type", "score", "type_score")] == [1] * 4


def test_explain_keeps_given_chunks(dlstm):
    result = json.loads(
        dlstm("explain", "[ A cat sits ] [ here. ]", "[ A cat sits ]", "--chunked", "--json").out
    )
    assert [(link["first"], link["second"]) for link in result["alignments"]] == [
        ("A cat sits", "A cat sits"),
        ("here.", ""),
    ]
    assert "brackets" in dlstm("explain", "A cat", "[ A cat ]", "--chunked", status=2).err


def test_the_explain_page_in_a_browser(dlstm, tmp_path, in_browser):
    hostile = "A black cat sleeps near <script>document.title='run'</script> [bold]"
    assert "[bold]" in dlstm("explain", hostile, "A cat sleeps", "--html", "page.html").out
    page = in_browser(
        tmp_path / "page.html",
        """{title: document.title, text: document.body.innerText, scripts: document.scripts.length,
            colours: [...document.querySelectorAll('path')].map(path => getComputedStyle(path).stroke),
            link: document.querySelector('path').getBoundingClientRect(),
            chunks: [...document.querySelectorAll('.chunk:first-child')].map(one => one.getBoundingClientRect())}""",
    )
    assert page["title"].startswith("dlstm")
    assert page["scripts"] == 1  # the test's own
    assert "document.title" in page["text"]
    assert len(set(page["colours"]) - {"none"}) >= 2
    left, right = page["chunks"]
    assert (page["link"]["left"], page["link"]["right"]) == pytest.approx(
        (left["right"], right["left"]), abs=2
    )
    assert left["top"] < page["link"]["top"] < left["bottom"]


def test_explain_writes_a_row_for_each_pair(dlstm, tmp_path):
    (tmp_path / "answers.csv").write_text(
        "pupil,sentence1,sentence2\nAda,The switch is open,The switch is closed\n"
        "Ben,The bulb glows in the dark,The bulb glows\nCy,The bulb glows,\n"
    )
    dlstm("explain", "--input", "answers.csv", "--output", "graded.csv")
    ada, ben, cy = csv.DictReader((tmp_path / "graded.csv").read_text().splitlines())
    assert (ada["pupil"], "open ≠ " in ada["opposed"], ada["only_in_first"]) == ("Ada", True, "")
    assert [ben[name] for name in ("first_share_aligned", "second_share_aligned", "only_in_first")] == [
        "0.5",
        "1.0",
        "in the dark",
    ]
    assert (cy["relatedness"], cy["first_share_aligned"]) == ("", "0.0")
    printed = dlstm("explain", "Ada paid Ben", "Ben paid Ada").out
    assert "disagree with the label" in printed and "separate model" in printed


def test_search_and_duplicates_name_the_lines(dlstm, tmp_path, model):
    (tmp_path / "lines.txt").write_text(
        "The printer is jammed\n\nОшибка сети\nthe printer is jammed.\nСбой питания\n"
    )
    output = dlstm("search", "A paper jam in the printer", "--input", "lines.txt", "--top", "2", "--json")
    hits = [json.loads(line) for line in output.out.splitlines()]
    assert {hit["line"] for hit in hits} == {1, 4}
    assert hits[0]["score"] == pytest.approx(model.similarity(hits[0]["query"], hits[0]["text"]), abs=1e-6)
    assert output.err.count("does not look like English") == 1 and "line 3" in output.err
    assert (
        len(dlstm("search", "--queries", "lines.txt", "--input", "lines.txt", "--top", "1").out.splitlines())
        == 5
    )
    assert dlstm("duplicates", "--input", "lines.txt").out.splitlines() == [
        "group,line,text,kept_line,score,match,differs,drop",
        "1,1,The printer is jammed,1,5.0,same,,no",
        "1,4,the printer is jammed.,1,5.0,same,,yes",
    ]


def test_evaluate(dlstm, tmp_path):
    rows = [
        "A cat sleeps,A cat is asleep,1",
        "A cat sleeps,Taxes rise,0",
        "Rain falls,It is raining,1",
        "Rain falls,A chef cooks,0",
    ]
    (tmp_path / "gold.csv").write_text("\n".join(["sentence1,sentence2,score", *rows]))
    result = json.loads(
        dlstm("evaluate", "--input", "gold.csv", "--model", "general", "--model", "sick", "--json").out
    )
    assert (result["pairs"], list(result["models"]), result["models"]["general"]["auc"]) == (
        4,
        ["general", "sick", "tfidf"],
        1,
    )
    assert "Recall" in dlstm("evaluate", "--input", "gold.csv").out


@pytest.mark.parametrize(
    "words",
    ["embed -o pairs.csv", "duplicates -o pairs.csv", "search owl -o pairs.csv", "explain --html pairs.csv"],
)
def test_no_command_writes_over_its_input(dlstm, tmp_path, words):
    assert "is the input file" in dlstm(*words.split(), "--input", "pairs.csv", status=2).err
    assert (tmp_path / "pairs.csv").read_text() == PAIRS

"""`dlstm duplicates`: the two kinds of match, tables, and the review."""

import csv
import io
import stat

import pandas as pd
import pytest

from dlstm.lists import similar

LAMPS = [
    "Brass reading lamp with a long arm and a green shade",
    "Brass reading lamp with a long arm and a red shade",
    "BRASS READING LAMP with a long arm and a red shade!",
    "Garden hose",
]


def rows_of(output):
    return list(csv.DictReader(io.StringIO(output.out)))


def cells(output, *names):
    return [tuple(row[name] for name in names) for row in rows_of(output)]


@pytest.fixture
def kept(command, tmp_path):
    """The first cells of the rows that are left of a CSV file."""

    def run(content, *options):
        (tmp_path / "in.csv").write_text(content)
        command("duplicates", "-i", "in.csv", "--keep", "kept.csv", *options)
        return "".join(line[0] for line in (tmp_path / "kept.csv").read_text().splitlines()[1:])

    return run


def test_similar_rows_are_listed_and_dropped_only_on_request(command, tmp_path, model):
    (tmp_path / "a.txt").write_text("\n".join(LAMPS))
    output = command("duplicates", "-i", "a.txt", "--keep", "kept.txt")
    assert cells(output, "group", "line", "kept_line", "match", "differs", "drop")[1:] == [
        ("1", "2", "1", "similar", "green | red", "no"),
        ("1", "3", "2", "same", "", "yes"),
    ]
    assert "--threshold 4" in output.err and "--reviewed" in output.err
    assert (tmp_path / "kept.txt").read_text().splitlines() == [*LAMPS[:2], LAMPS[3]]
    output = command("duplicates", "-i", "a.txt", "--keep", "kept.txt", "--threshold", "4")
    assert cells(output, "kept_line", "drop") == [("1", "no"), ("1", "yes"), ("1", "yes")]
    assert (tmp_path / "kept.txt").read_text().splitlines() == [LAMPS[0], LAMPS[3]]
    assert cells(command("duplicates", "-i", "a.txt", "--no-similar"), "line") == [("2",), ("3",)]
    assert (model.duplicates(LAMPS), model.duplicates(LAMPS, 4)) == ([[1, 2]], [[0, 1, 2]])


@pytest.mark.parametrize("options", [[], ["--threshold", "4"]])
def test_columns_are_compared_one_by_one(kept, options):
    about = "Woven by hand from undyed wool in a small mill and safe to wash at a low temperature"
    names = ["Scarf", "Blanket", "NA", "scarf"]
    content = "id,name,about\n" + "".join(f"{row},{name},{about}\n" for row, name in enumerate(names))
    assert kept(content, "--column", "name", "--column", "about", *options) == "012"


def test_a_missing_value_duplicates_nothing(kept):
    content = "id,code,note\n1,N/A,\n2,N/A,\n3,,\n4,,\n5,k7,\n6,k7,null\n"
    assert (
        kept(content, "--column", "code") == kept(content, "--column", "code", "--column", "note") == "12345"
    )
    assert kept(content, "--column", "code", "--within", "note") == "123456"


@pytest.mark.parametrize("block", [2, 2048])
def test_within_keeps_the_parts_apart(kept, monkeypatch, block):
    monkeypatch.setattr(similar, "BLOCK", block)
    rows = [("a", 0), ("b", 1), ("c", 3), ("a", 3), ("b", 2), ("c", 0), ("a", 1)]
    content = "id,shop,text\n" + "".join(
        f"{row},{shop},{LAMPS[lamp]}\n" for row, (shop, lamp) in enumerate(rows)
    )
    assert kept(content, "--within", "shop") == "012356"
    assert kept(content, "--within", "shop", "--threshold", "4") == "01235"


@pytest.mark.parametrize(
    "values",
    [
        ["10", "9", "", "100"],
        ["1.200,5", "950,75", "NA", "12.000,0"],
        ["$1,200.50", "$950", "", "$12,000"],
        ["2025-01-02", "2024-12-31 08:00", "", "2025-10-01"],
        ["01/02/2025", "13/01/2025", "", "02/03/2025"],
        ["02/01/2025", "01/13/2025", "", "03/02/2025"],
        ["April 2, 2025", "March 30, 2025", "", "1 May 2025"],
        ["T-10", "T-9", "", "T-100"],
    ],
    ids=lambda values: values[0],
)
def test_prefer_keeps_the_lowest_or_the_highest(kept, values):
    content = "id;text;by\n" + "".join(f"{row};The pump leaks;{value}\n" for row, value in enumerate(values))
    assert (kept(content, "--prefer", "by"), kept(content, "--prefer-highest", "by")) == ("1", "3")


@pytest.mark.parametrize(
    ("values", "cause"), [(["01/02/2025", "02/01/2025"], "two ways"), (["3", "4", "soon"], "line 4: 'soon'")]
)
def test_prefer_refuses_values_without_one_order(command, tmp_path, values, cause):
    (tmp_path / "a.csv").write_text("text,by\n" + "".join(f"It leaks,{value}\n" for value in values))
    assert cause in command("duplicates", "-i", "a.csv", "--prefer", "by", status=2).err


def test_every_other_file_counts(command, tmp_path):
    for name, text in {"a": "It leaks\nIt hums\nIt smokes", "b": "It hums", "c": "Owls\nIt leaks"}.items():
        (tmp_path / name).write_text(text)
    output = command("duplicates", "-i", "a", "--against", "b", "--against", "c")
    assert cells(output, "line", "kept_file", "kept_line") == [("2", "b", "1"), ("1", "c", "2")]


def test_the_other_file_may_be_another_sheet(command, tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        for name, texts in {"new": ["It hums", "It leaks"], "old": ["It leaks"]}.items():
            pd.DataFrame({"text": texts}).to_excel(book, sheet_name=name, index=False)
    arguments = "duplicates", "-i", "a.xlsx", "--sheet", "new", "--against", "a.xlsx"
    assert cells(command(*arguments, "--against-sheet", "old"), "line") == [("3",)]
    assert len(rows_of(command(*arguments))) == 2


@pytest.mark.parametrize(
    "arguments",
    [
        "duplicates -i a --input=b",
        "search x -i a --top 1 --top 2",
        "score a b --model x --model y",
        "embed -ia -ib",
    ],
)
def test_a_repeated_option_is_refused(command, arguments):
    assert "is given 2 times" in command(*arguments.split(), status=2).err


def test_outputs_are_no_more_readable_than_the_input(command, tmp_path):
    (tmp_path / "a.csv").write_text("text,text2\nIt leaks,It hums\nIt leaks,It hums\n")
    lists = "duplicates -i a.csv --column text -o groups.csv --keep kept.csv --index index"
    for mode in (0o644, 0o600):  # the second time, the outputs are there already
        (tmp_path / "a.csv").chmod(mode)
        command(*lists.split())
        command("score", "-i", "a.csv", "--first", "1", "--second", "2", "-o", f"scored-{mode}.csv")
        written = ["groups.csv", "kept.csv", "index/index.safetensors", f"scored-{mode}.csv"]
        assert {stat.S_IMODE((tmp_path / name).stat().st_mode) for name in written} == {mode}


SAVERS = {
    "semicolons.csv": lambda frame, path: frame.to_csv(path, index=False, sep=";", encoding="utf-8-sig"),
    "ansi.csv": lambda frame, path: frame.to_csv(path, index=False, encoding="cp1252", errors="replace"),
    "unicode.txt": lambda frame, path: frame.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "sorted.xlsx": lambda frame, path: frame.iloc[::-1, ::-1].to_excel(path, index=False, startrow=2),
    "truth.xlsx": lambda frame, path: frame.assign(drop=frame["drop"] == "yes").to_excel(path, index=False),
    "numbers.csv": lambda frame, path: frame.replace({"007": "7", "3/4": "04-Mar"}).to_csv(path, index=False),
}


@pytest.mark.parametrize("name", SAVERS)
def test_a_review_decides_however_it_is_saved(command, tmp_path, name):
    texts = [*LAMPS[:3], "+44 café 카드", "+44 café 카드", "007", "007", "3/4", "3/4"]
    pd.DataFrame({"line": range(9), "text": texts}).to_csv(tmp_path / "in.csv", index=False)
    command("duplicates", "-i", "in.csv", "-o", "groups.csv")
    groups = pd.read_csv(tmp_path / "groups.csv", dtype=str)
    groups.loc[groups.line == "3", "drop"], groups.loc[groups.line == "4", "drop"] = "yes", "no"
    SAVERS[name](groups, tmp_path / name)
    command("duplicates", "-i", "in.csv", "--reviewed", name, "--keep", "kept.csv")
    assert pd.read_csv(tmp_path / "kept.csv").line.tolist() == [0, 2, 3, 5, 7]


@pytest.mark.parametrize(
    ("lines", "mark", "cause"),
    [
        (["New row", *LAMPS], "yes", "not those of this input"),
        (LAMPS[:2], "yes", "line 3"),
        (LAMPS, "ja", "yes or no"),
    ],
)
def test_a_review_that_does_not_fit_is_refused(command, tmp_path, lines, mark, cause):
    (tmp_path / "a.txt").write_text("\n".join(LAMPS))
    (tmp_path / "groups.csv").write_text(command("duplicates", "-i", "a.txt").out.replace("yes", mark))
    (tmp_path / "a.txt").write_text("\n".join(lines))
    assert (
        cause
        in command("duplicates", "-i", "a.txt", "--reviewed", "groups.csv", "--keep", "b.txt", status=2).err
    )
    assert not (tmp_path / "b.txt").exists()

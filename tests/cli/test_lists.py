"""The commands on lists and tables."""

import csv
import io
import json

import numpy as np
import pandas as pd
import pytest
from scenes import SCENES
from sklearn.metrics import precision_recall_fscore_support

from dlstm.lists.index_folder import FILE

TICKETS = pd.DataFrame(
    {
        "id": [11, 12, 13, 14],
        "text": [
            "The lamp is broken",
            "I need a refund,\nplease",
            "Where is my sofa?",
            "the lamp is broken!",
        ],
        "team": ["home and garden", "money matters", "home and garden", "second line"],
    }
)
WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False, sep=";"),
    "tsv": lambda frame, path: frame.to_csv(path, index=False, sep="\t"),
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "json": lambda frame, path: frame.to_json(path, orient="records"),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "parquet": lambda frame, path: frame.to_parquet(path),
}
READERS = {
    "csv": lambda path: pd.read_csv(path, sep=";"),
    "tsv": lambda path: pd.read_csv(path, sep="\t"),
    "jsonl": lambda path: pd.read_json(path, lines=True),
    "json": pd.read_json,
    "xlsx": pd.read_excel,
    "parquet": pd.read_parquet,
}


def rows_of(output):
    return list(csv.DictReader(io.StringIO(output.out)))


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_table_keeps_its_columns_and_its_format(command, tmp_path, model, suffix):
    WRITERS[suffix](TICKETS, tmp_path / f"in.{suffix}")
    kept, dropped = rows_of(command("duplicates", "-i", f"in.{suffix}", "--keep", f"kept.{suffix}"))
    assert (kept["id"], dropped["id"], dropped["team"]) == ("11", "14", "second line")
    assert dropped["kept_line"] == kept["line"]
    pd.testing.assert_frame_equal(READERS[suffix](tmp_path / f"kept.{suffix}"), TICKETS[:3])
    command("embed", "-i", f"in.{suffix}", "--column", "text", "--column", "team", "-o", "vectors.npy")
    np.testing.assert_array_equal(np.load("vectors.npy"), model.encode(TICKETS.text + " " + TICKETS.team))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_kept_lines_are_copied_as_they_are(command, tmp_path, encoding):
    lines = [
        "id,text\r\n",
        '1,"The café is shut"\r\n',
        "2,\r\n",
        "3,The café is shut.\r\n",
        "4,=1+1 is two\r\n",
    ]
    (tmp_path / "in.csv").write_bytes("".join(lines).encode(encoding))
    assert "line 3: it has no value" in command("duplicates", "-i", "in.csv", "--keep", "kept.csv").err
    assert (tmp_path / "kept.csv").read_bytes() == "".join(lines[:3] + lines[4:]).encode(encoding)


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.csv", "question,answer\nIs it open?,It opens at nine\n", ["--column", "answer"]),
        ("a.txt", "7\tIt opens at nine\n8\tIt is shut\n", ["--column", "2"]),
        ("a.csv", "Well, it opens at nine\nYes, it is shut\n", ["--lines"]),
        ("a.csv", "nine\nshut\n", ["--no-header"]),
    ],
    ids=range(4),
)
def test_an_unclear_file_names_the_option_that_settles_it(command, tmp_path, name, content, advice):
    (tmp_path / name).write_text(content)
    assert advice[0] in command("search", "nine", "-i", name, status=2).err
    assert "nine" in rows_of(command("search", "nine", "-i", name, *advice))[0]["text"]


def test_a_column_with_the_usual_name_is_the_text_whatever_it_holds(command, tmp_path):
    (tmp_path / "a.csv").write_text("text,team\nA-1042,home and garden\nA-1043,home and garden\n")
    assert rows_of(command("duplicates", "-i", "a.csv")) == []


def test_a_row_that_is_too_long_costs_only_itself(command, tmp_path):
    (tmp_path / "a.txt").write_text(
        f"A fox, red and old, runs\n{'word ' * 2000}\nA fox, red and old, runs.\n"
    )
    output = command("duplicates", "-i", "a.txt", "--keep", "kept.txt")
    assert [row["line"] for row in rows_of(output)] == ["1", "3"] and "line 2" in output.err
    assert len((tmp_path / "kept.txt").read_text().splitlines()) == 2
    command("embed", "-i", "a.txt", "-o", "a.npy")
    assert np.load("a.npy").any(1).tolist() == [True, False, True]


def test_against_finds_only_what_the_other_file_has(command, tmp_path):
    TICKETS.to_csv(tmp_path / "train.csv", index=False)
    (tmp_path / "test.txt").write_text("Owls hoot\nWhere is my sofa\nOwls hoot\nThe lamp is broken\n")
    found = rows_of(command("duplicates", "-i", "test.txt", "--against", "train.csv", "--keep", "new.txt"))
    assert [(row["line"], row["kept_line"]) for row in found] == [("4", "2"), ("2", "5")]
    assert (tmp_path / "new.txt").read_text() == "Owls hoot\nOwls hoot\n"


def test_two_tables_are_joined_down_to_the_threshold(command, tmp_path):
    TICKETS.to_csv(tmp_path / "ours.csv", index=False)
    (tmp_path / "theirs.csv").write_text("id,title,score\n7,Where is the sofa?,a\n8,Owls hoot at night,b\n")
    output = command(
        "search", "--queries", "theirs.csv", "--query-column", "title", "-i", "ours.csv", "--threshold", "3"
    )
    (row,) = rows_of(output)
    assert (row["query_id"], row["query_score"], row["id"], row["team"]) == (
        "7",
        "a",
        "13",
        "home and garden",
    )
    assert "line 3: no hit" in output.err


def test_one_to_one_gives_each_row_to_the_query_that_fits_it_best(command, tmp_path):
    (tmp_path / "ours.txt").write_text("Birch Lane Library\nBirch Ln Swimming Baths\n")
    (tmp_path / "theirs.txt").write_text("Birch Lane Library Pool\nBirch Lane Library\nOwl Bakery\n")
    arguments = "search", "--queries", "theirs.txt", "-i", "ours.txt", "--top", "1"
    assert [row["line"] for row in rows_of(command(*arguments))[:2]] == ["1", "1"]
    output = command(*arguments, "--one-to-one")
    assert [row["line"] for row in rows_of(output)] == ["2", "1"] and "line 3: no hit" in output.err


def test_one_to_one_looks_beyond_the_first_candidates(command, tmp_path):
    (tmp_path / "mugs.txt").write_text("Blue mug\n" * 30)
    found = rows_of(command("search", "--queries", "mugs.txt", "-i", "mugs.txt", "--one-to-one"))
    assert len({row["line"] for row in found}) == 30


def test_distinct_makes_one_hit_of_a_repeated_text(command, tmp_path):
    (tmp_path / "a.txt").write_text("Red lamp\n" * 20 + "RED LAMP!\nDesk lamp\n")
    assert [row["line"] for row in rows_of(command("search", "lamp", "-i", "a.txt", "--distinct"))] in (
        ["1", "22"],
        ["22", "1"],
    )


def test_an_index_on_the_command_line_changes_no_answer(command, tmp_path, model):
    for part in (SCENES[:60], SCENES[40:]):
        (tmp_path / "a.txt").write_text("\n".join(part))
        for arguments in (["search", "A man runs", "-i", "a.txt"], ["duplicates", "-i", "a.txt"]):
            assert command(*arguments, "--index", "index").out == command(*arguments).out
    assert len(model.load_index(tmp_path / "index")) == len(SCENES[40:])


def test_an_index_forgets_only_what_left_its_own_file(command, tmp_path, model):
    model.index(["Added in Python"]).save(tmp_path / "index")
    (tmp_path / "other.txt").write_text("Only in the other\nIn both files\n")
    command("search", "x", "-i", "other.txt", "--index", "index")
    command("search", "x", "-i", "-", "--index", "index", stdin="From a pipe\n")
    for content in ("A secret\nIn both files\nAdded in Python\nIt stays\n", "It stays\n"):
        (tmp_path / "a.txt").write_text(content)
        command("search", "x", "-i", "a.txt", "--index", "index")
    left = {hit.text for hit in model.load_index(tmp_path / "index").search("x", 9)}
    assert left == {"Added in Python", "Only in the other", "In both files", "From a pipe", "It stays"}
    assert b"secret" not in (tmp_path / "index" / FILE).read_bytes()


def test_the_threshold_has_the_best_f1(command, tmp_path):
    draw = np.random.default_rng(0)
    gold = draw.random(80) < 0.15
    frame = pd.DataFrame(
        {"text1": SCENES[:80], "text2": SCENES[40:], "gold": gold * 1, "mine": draw.normal(gold)}
    )
    frame.to_csv(tmp_path / "a.csv", index=False)
    row = json.loads(command("evaluate", "-i", "a.csv", "--predictions", "mine", "--json").out)["models"][
        "mine"
    ]
    figures = {
        cut: precision_recall_fscore_support(gold, frame.mine >= cut, average="binary")[:3]
        for cut in frame.mine
    }
    assert [row[key] for key in ("precision", "recall", "f1")] == pytest.approx(
        max(figures.values(), key=lambda own: own[2])
    )
    assert row["always_no_accuracy"] == 1 - gold.mean()


def test_scoring_can_skip_the_labels(command, tmp_path):
    (tmp_path / "a.csv").write_text("text1,text2\nA fox runs,It runs\n")
    (row,), (bare,) = (rows_of(command("score", "-i", "a.csv", *flag)) for flag in ([], ["--no-labels"]))
    assert row.pop("entailment") and row == bare

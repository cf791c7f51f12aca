"""Duplicates, search and embedding on lists and tables."""

import csv
import io
import itertools
import json
import random

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import precision_recall_fscore_support

import dlstm
from dlstm.lists import neighbours
from dlstm.lists.index_folder import FILE
from dlstm.lists.shared_words import SharedWords, count
from dlstm.lists.telling_apart import differ_in_codes
from dlstm.models.general.scorer import GeneralScorer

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
SCENES = [
    f"{who} is {doing} {where}"
    for who, doing, where in itertools.product(
        ["A man", "A tall man", "A woman", "The girl", "A dog", "A puppy"],
        ["running", "jogging", "sleeping", "not sleeping", "eating"],
        ["in a park", "in the park", "on a beach", "at home"],
    )
]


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


def test_no_kept_row_duplicates_another_and_each_dropped_row_fits_its_own(model):
    texts = random.Random(0).sample(SCENES, len(SCENES))
    scores, groups = model.similarity_matrix(texts, texts), model.duplicates(texts, 4)

    def fits(one, two):
        labels = model.entailment([texts[one], texts[two]], [texts[two], texts[one]])
        return scores[one, two] >= 4 and "CONTRADICTION" not in labels

    assert len(groups) > 10 and all(fits(kept, row) and kept < row for kept, *rest in groups for row in rest)
    kept = sorted(set(range(len(texts))).difference(*(group[1:] for group in groups)))
    assert not any(fits(*pair) for pair in itertools.combinations(kept, 2) if scores[pair] >= 4)


@pytest.mark.parametrize(
    ("first", "second", "differ"),
    [
        ("Order 120394 has left", "Order 120395 has left", True),
        ("Ticket AB-7 is shut", "Ticket AC-7 is shut", True),
        ("It is -5 outside", "It is 5 outside", True),
        ("Move 5 to 10", "Move 10 to 5", True),
        ("Use code QWERT", "Use code QWERZ", True),
        ("Mail ann@example.org", "Mail anna@example.org", True),
        ("I have three cats", "I have four cats", True),
        ("Move $5 to $10", "Move $10 to $5", True),
        ("Bolts of size m8", "Bolts of size k8", True),
        ("A stick of 64GB, pack of 3", "A pack of 3 sticks of 64 GB", False),
        ("She owns twenty-one goats", "She has 21 goats", False),
        ("It took two weeks", "That took 2 weeks.", False),
        ("It costs 1,200", "The price is 1200", False),
        ("My PIN is blocked", "I blocked my pin", False),
    ],
)
def test_numbers_and_codes_keep_texts_apart(first, second, differ):
    assert differ_in_codes(first, second) == differ


@pytest.mark.parametrize(
    "frame",
    [
        "Good morning to all of you. {}. I look forward to your reply, and thank you for all your trouble. Yours, Kim",
        "Dear people of the help desk,\n{}\nWith the very best wishes from the whole of our little office",
    ],
)
def test_a_shared_greeting_makes_no_duplicates(model, frame):
    requests = ["The lamp is broken", "I moved house", "My bill is wrong", "The lamp is now broken"]
    assert model.duplicates(map(frame.format, requests), 4) == model.duplicates(requests, 4) == [[0, 3]]


@pytest.mark.parametrize(("most", "least_recall"), [(5000, 0.99), (300, 0.95)], ids=["all", "cells"])
def test_the_neighbours_are_scipys(monkeypatch, most, least_recall):
    draw = np.random.default_rng(0)
    vectors = draw.normal(size=(3000, 32))
    vectors = np.vstack([vectors[:200] + 0.5 * draw.normal(size=(200, 32)), vectors]).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = 1 - cdist(vectors[:200], vectors[200:], "cosine")
    monkeypatch.setattr(neighbours, "MOST_COMPARED", most)
    known = neighbours.Neighbours(3000, 32)
    for keys in np.array_split(np.arange(200, 3200), 17):
        known.add(keys, vectors[keys])
    keys, found = known.nearest(vectors[:200], 3, 0.5)
    assert (keys[:, 0] == cosines.argmax(1) + 200).mean() >= least_recall
    rows, ranks = np.nonzero(keys != neighbours.NONE)
    np.testing.assert_allclose(found[rows, ranks], cosines[rows, keys[rows, ranks] - 200], atol=0.01)
    assert found[rows, ranks].min() >= 0.5 and len(rows) < keys.size


@pytest.mark.parametrize(("size", "wanted"), [(1003, 7), (9, 9), (40, 33)])
def test_the_best_columns_are_those_of_a_full_sort(size, wanted):
    values = np.random.default_rng(0).normal(size=(9, size))
    np.testing.assert_array_equal(neighbours.best_columns(values, wanted), (-values).argsort(1)[:, :wanted])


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


def test_shared_words_are_scikit_learns_tfidf():
    texts = [text.lower() for text in SCENES[::7]]
    vectorizers = [
        TfidfVectorizer(sublinear_tf=True, token_pattern=r"\w+"),
        TfidfVectorizer(
            sublinear_tf=True,
            analyzer=lambda text: [
                f" {word} "[at : at + size]
                for word in text.split()
                for size in (3, 4)
                for at in range(len(word) + 3 - size)
            ],
        ),
    ]
    expected = sum((own @ own.T).toarray() for own in (each.fit_transform(texts) for each in vectorizers)) / 2
    np.testing.assert_allclose(SharedWords(count(texts)).cosines(texts), expected, atol=1e-5)


def test_a_hits_score_is_the_pairs_similarity(model):
    scores = model.similarity_matrix(["A man runs"], SCENES)[0]
    assert all(hit.score == pytest.approx(scores[hit.index]) for hit in model.search("A man runs", SCENES))


def test_an_index_is_saved_and_added_to(model, tmp_path):
    index = model.index([])
    index.add(SCENES[:50])
    index.save(tmp_path / "index")
    index = model.load_index(tmp_path / "index")
    index.add(SCENES[50:])
    assert len(index) == len(SCENES)
    assert index.search(["A puppy naps", "?"]) == model.search(["A puppy naps", "?"], SCENES)


def test_an_index_of_another_model_is_encoded_again(model, sick, tmp_path, caplog):
    model.index(SCENES).save(tmp_path)
    assert sick.load_index(tmp_path).search("A man runs") == sick.search("A man runs", SCENES)
    assert "another model, general" in caplog.text


def test_an_index_is_encoded_again_if_the_same_files_now_give_other_vectors(
    model, tmp_path, monkeypatch, caplog
):
    with monkeypatch.context() as earlier:
        positions = GeneralScorer.positions
        earlier.setattr(GeneralScorer, "positions", lambda *arguments: positions(*arguments)[:, ::-1])
        model.index(SCENES).save(tmp_path)
    assert model.load_index(tmp_path).search("A man runs") == model.search("A man runs", SCENES)
    assert "another version of general" in caplog.text


def test_a_damaged_index_is_refused(model, tmp_path):
    model.index(SCENES).save(tmp_path)
    whole = (tmp_path / FILE).read_bytes()
    for damaged, message in (
        (whole[:-9], "damaged"),
        (whole[:-9] + bytes(9), "damaged"),
        (whole.replace(b'index_version\\": 2', b'index_version\\": 3'), "Upgrade"),
    ):
        (tmp_path / FILE).write_bytes(damaged)
        with pytest.raises(dlstm.DlstmError, match=message):
            model.load_index(tmp_path)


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

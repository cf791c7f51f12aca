"""Users' scores, labels and splits."""

import gzip
import re
from collections import Counter

import pytest
from ruamel.yaml import YAML
from saving import delimited, json_lines, parquet, save, tabbed

from dlstm.cli.init import init_own
from dlstm.files.own import gold_pairs, open_gold, read_own
from dlstm.files.settings import OwnSettings
from dlstm.files.sheet import Layout
from dlstm.support.errors import DlstmError
from dlstm.text.pairs import pair_key

FOX, OWL = 'The "red fox runs.', "An owl hoots."
NLI = ["entailment", "neutral", "contradiction"]
NLI_GOLD = [(1, "ENTAILMENT"), (0.5, "NEUTRAL"), (0, "CONTRADICTION")]


def read_labelled(path, layout):
    with open_gold(path, layout) as file:
        return gold_pairs(file)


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


def gold(folder, content, **layout):
    pairs = read_labelled(save(folder / "pairs", content), Layout(**layout))
    assert {(pair.first, pair.second) for pair in pairs} == {(FOX, OWL)}
    return [(pair.score, pair.entailment) for pair in pairs]


def table(**columns):
    return delimited(
        [
            ["sentence1", "sentence2", *columns],
            *([FOX, OWL, *cells] for cells in zip(*columns.values(), strict=True)),
        ]
    )


def records(**columns):
    rows = zip(*columns.values(), strict=True)
    return [{"premise": FOX, "hypothesis": OWL, **dict(zip(columns, cells, strict=True))} for cells in rows]


def unlabelled(*scores):
    return [(score, None) for score in scores]


LAYOUTS = {
    "STS Benchmark": (
        tabbed(
            ["main-news", "wires", "2016", f"000{n}", n / 2, FOX, OWL, *["a b", "c d"] * (n > 0)]
            for n in range(3)
        ),
        unlabelled(0, 0.5, 1),
    ),
    "SemRel": (
        delimited([["PairID", "Text", "Score"], *([f"ENG-{n}", f"{FOX}\n{OWL}", n / 4] for n in range(2))]),
        unlabelled(0, 0.25),
    ),
    "GLUE MRPC": (
        "\ufeffQuality\t#1 ID\t#2 ID\t#1 String\t#2 String\n" + tabbed([n, 7, 8, FOX, OWL] for n in (1, 0)),
        unlabelled(1, 0),
    ),
    "GLUE QNLI": (
        "index\tquestion\tsentence\tlabel\n"
        + tabbed([[0, FOX, OWL, "not_entailment"], [1, FOX, OWL, "entailment"]]),
        [(0, "NOT_ENTAILMENT"), (1, "ENTAILMENT")],
    ),
    "SNLI": (
        "gold_label\tsentence1_parse\tsentence2_parse\tsentence1\tsentence2\tpairID\tlabel1\tlabel2\n"
        + tabbed([label, "( a b )", "( c d )", FOX, OWL, "1.jpg#4", "neutral", ""] for label in [*NLI, "-"]),
        NLI_GOLD,
    ),
    "labels beside a count": (json_lines(records(words=[4, 9, 5], gold_label=NLI)), NLI_GOLD),
    "labels beside other numbers": (table(weight=[0.5, 2, 1], label=NLI), NLI_GOLD),
    "class names in Parquet": (parquet(records(label=[2, 1, 0, -1]), label=NLI[::-1]), NLI_GOLD),
    "two classes in Parquet": (
        parquet(records(label=[0, 1]), label=["entailment", "not_entailment"]),
        [(1, "ENTAILMENT"), (0, "NOT_ENTAILMENT")],
    ),
    "numbered classes": (json_lines(records(label=[0, 1, 2, -1])), [(1, "0"), (0.5, "1"), (0, "2")]),
    "numbered and named": (table(label=[0, 1, 2], label_text=NLI), NLI_GOLD),
    "0 and 1, and hidden": (table(label=[0, 1, -1]), unlabelled(0, 1)),
    "-1 and 1": (table(label=[-1, 1]), unlabelled(-1, 1)),
    "scores called label": (table(label=[0, 2, 5]), unlabelled(0, 2, 5)),
    "two named classes": (table(verdict=["Same", "different"]), [(1, "SAME"), (0, "DIFFERENT")]),
    "scores and numbered labels": (
        table(label=[0, "1.0", -1], score=[1, 2, 3]),
        [(1, "0"), (2, "1"), (3, None)],
    ),
    "missing labels": (table(score=[1, 2, 3], label=["NA", "-", "Odd"]), [(1, None), (2, None), (3, "ODD")]),
    "spellings": (
        table(score=[1, 2, 3], label=["not_same", "Not same.", "NOT-SAME"]),
        [(score, "NOT_SAME") for score in (1, 2, 3)],
    ),
    "late scores": (table(level=range(152), score=[""] * 150 + [1, 2]), unlabelled(1, 2)),
    "late labels": (
        table(score=[1] * 150 + [2], label=[""] * 150 + ["x"]),
        [*unlabelled(1) * 150, (2, "X")],
    ),
    "beside a confidence": (table(label=[3.5, 4], confidence_score=[0.1, 0.2]), unlabelled(3.5, 4)),
    "beside our predictions": (
        table(is_duplicate=[0, 1], relatedness=[1.234567, 4.765432], entailment=["NEUTRAL", "ENTAILMENT"]),
        unlabelled(0, 1),
    ),
    "percentages": (table(score=["50%", "25 %", "n/a"]), unlabelled(0.5, 0.25)),
    "three decimals": (table(score=["2,935", "4"]), unlabelled(2.935, 4)),
    "cosines": (table(score=[-1, -0.2, 0.9]), unlabelled(-1, -0.2, 0.9)),
    "out of a hundred": (table(score=[9, 40, 99, 80]), unlabelled(9, 40, 99, 80)),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_scores_and_labels(tmp_path, layout):
    content, expected = LAYOUTS[layout]
    assert gold(tmp_path, content) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (table(score=[1, 2.5, -999, 4]), "line 4: the score -999 lies far"),
        (table(score=[0, 2.5, -1, 4]), "line 4: the score -1 lies far"),
        (table(score=[1, 2, 2.5, 3, 45, 4]), "line 6: the score 45 lies far"),
        (table(score=["50%", "70", "20%"]), "line 3: the score 70 stands among scores like 50%"),
        (table(score=["300", "1,250"]), "line 3: the score 1,250 could have a thousands separator"),
        (table(score=["300", "1.250"]), "line 3: the score 1.250 could have a thousands separator"),
        (
            "s1,s2,score,by\nA fox,An owl,2\nA fox,A hen,4,5\n",
            "line 3: 4,5 looks like a score with a decimal comma",
        ),
        (table(level=[1, 2], score=["", ""]), "no column of scores or labels"),
        (table(year=[2012, 2015]), "no column of scores or labels"),
        (table(label=[*NLI, "nuetral"]), "line 5: cannot tell how alike the label 'NUETRAL'"),
        (table(label=[-1.0, -1.0]), "every score is -1"),
    ],
    ids=lambda value: value[-30:],
)
def test_doubtful_scores_are_refused(tmp_path, content, message):
    with pytest.raises(DlstmError, match=message):
        gold(tmp_path, content)


@pytest.mark.parametrize(
    ("content", "advice", "expected"),
    [
        (table(label=[0, 1, 2]), {"score": "label"}, unlabelled(0, 1, 2)),
        (table(label=[0, 1, 2]), {"label": "label"}, [(1, "0"), (0.5, "1"), (0, "2")]),
        (table(score=[1, 2], relatedness=[3, 4]), {"score": "score"}, unlabelled(1, 2)),
        (table(score=[1, 2, -99]), {"score": "score"}, unlabelled(1, 2, -99)),
        (table(similarity=[2.5, 4], is_duplicate=[0, 1]), {"score": "is_duplicate"}, unlabelled(0, 1)),
        (tabbed([FOX, OWL, label, len(label)] for label in NLI), {"score": "none"}, NLI_GOLD),
    ],
    ids=range(6),
)
def test_the_option_that_a_refusal_names_settles_it(tmp_path, content, advice, expected):
    with pytest.raises(DlstmError, match=f"--{next(iter(advice))}"):
        gold(tmp_path, content)
    assert gold(tmp_path, content, **advice) == expected


def test_the_sts_benchmarks_score_is_known_when_its_sentences_are_named(tmp_path):
    content, expected = LAYOUTS["STS Benchmark"]
    assert gold(tmp_path, content, first="6", second="7") == expected


@pytest.mark.parametrize("classes", [("sport", "politics", "science"), ("positive", "negative", "neutral")])
def test_classes_that_say_nothing_of_likeness_are_refused(tmp_path, classes):
    with pytest.raises(DlstmError, match="give the labels an order: add a column"):
        own(tmp_path, [[f"fox {n}", "an owl", classes[n % 3]] for n in range(21)])


def test_training_pairs_all_have_a_label_or_none_has(tmp_path, caplog):
    rows = [[f"fox {n}", "an owl", n % 5, [*NLI, "-"][n % 4]] for n in range(20)]
    for settings, labels in ({}, {label.upper(): 5 for label in NLI}), ({"label": "none"}, {None: 20}):
        splits, _, counts = own(tmp_path, rows, ("a", "b", "score", "label"), **settings)
        assert Counter(pair.entailment for pairs in splits.values() for pair in pairs) == labels
        assert counts["incomplete_rows"] == 20 - sum(labels.values())
    assert "line 5: left out, since it has no label. --label none" in caplog.text


def test_a_stray_score_is_kept_with_the_range_that_the_message_gives(tmp_path):
    rows = [[f"fox {n}", "an owl", n % 5 if n else -99] for n in range(20)]
    with pytest.raises(DlstmError, match=r"--score-range -99 4\."):
        own(tmp_path, rows)
    assert own(tmp_path, rows, score_range=[-99, 4])[1] == (-99, 4)


@pytest.mark.parametrize(
    ("classes", "message"), [(6, "every test score is -1"), (2, "no test pair is left with a score")]
)
def test_a_test_file_with_hidden_scores_is_refused(tmp_path, classes, message):
    test = save(tmp_path / "test.csv", table(label=[-1] * 5))
    with pytest.raises(DlstmError, match=f"test.csv: {message}.*Leave out --test"):
        own(tmp_path, [[f"fox {n}", "an owl", n % classes] for n in range(20)], test=str(test))


def test_a_column_means_the_same_in_every_file(tmp_path):
    dev = save(tmp_path / "dev.csv", table(label=[0, 1, 2]))
    splits, _, _ = own(tmp_path, [[f"fox {n}", "an owl", n % 6] for n in range(20)], dev=str(dev))
    assert [(pair.score, pair.entailment) for pair in splits["dev"]] == unlabelled(0, 1, 2)


def test_init_joins_an_sts_sets_two_files(tmp_path, monkeypatch):
    inputs = save(
        tmp_path / "STS.input.x.txt", tabbed([f"fox {n}", "an owl", "by me", "by you"] for n in range(13))
    )
    save(tmp_path / "STS.gs.x.txt", "\n" + "".join(f"{n / 4}\n" for n in range(1, 13)))
    init_own(tmp_path / "mine", {"train": [inputs]}, Layout(), None)
    monkeypatch.chdir(tmp_path / "mine")
    splits, _, _ = read_own(OwnSettings(**YAML().load(tmp_path / "mine/params.yaml")["own"]))
    found = {(pair.first, pair.second, pair.score) for pairs in splits.values() for pair in pairs}
    assert found == {(f"fox {n}", "an owl", n / 4) for n in range(1, 13)}
    save(tmp_path / "STS.gs.x.txt", "1\n2\n")
    with pytest.raises(DlstmError, match=r"has 13 lines and .* has 2"):
        read_labelled(inputs, Layout())


def test_init_names_the_users_file_and_makes_nothing_if_it_is_bad(tmp_path):
    path = save(tmp_path / "pairs.csv.gz", gzip.compress(table(score=[1, "high", 2]).encode()))
    with pytest.raises(DlstmError, match=re.escape(f"{path}, line 3")):
        init_own(tmp_path / "mine", {"train": [path]}, Layout(), None)
    assert not (tmp_path / "mine").exists()


@pytest.mark.parametrize(
    ("name", "first", "count"),
    [
        ("stsb/sts-train.csv", 5, 5749),
        ("stsb/sts-test.csv", 5, 1379),
        ("sts/2015-test/STS.input.answers-students.txt", 0, 750),
        ("sts/2016-test/STS2016.input.headlines.txt", 0, 249),
    ],
)
def test_corpora_as_distributed(mirror, name, first, count):
    if not (mirror / name).is_file():
        pytest.skip(f"this mirror lacks {name}")
    lines, pairs = (mirror / name).read_text().split("\n"), read_labelled(mirror / name, Layout())
    assert len(pairs) == count
    for pair in pairs:
        cells = lines[int(pair.id.rpartition(":")[2]) - 1].split("\t")
        assert [pair.first.split(), pair.second.split()] == [
            cell.split() for cell in cells[first : first + 2]
        ]

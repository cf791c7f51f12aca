import pytest

from dlstm.lab.corpora.semeval import SICK_COLUMNS, SICK_FILES, pretraining_pairs, read_sick, read_sts
from dlstm.support.errors import DlstmError
from dlstm.support.files import atomic
from dlstm.text.pairs import Pair, without_overlap

SICK = "\t".join(SICK_COLUMNS) + '\n7\t A café  "opens\tIt is open \t3.5\tNEUTRAL\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_sick_reads_alike_however_it_was_saved(tmp_path, encoding, ending):
    (tmp_path / "sick.txt").write_bytes((SICK + "\n").replace("\n", ending).encode(encoding))
    assert read_sick(tmp_path / "sick.txt") == [Pair("7", 'A café "opens', "It is open", 3.5, "NEUTRAL")]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("3.5", "7", "line 2: the score '7'"),
        ("NEUTRAL", "MAYBE", "line 2: the label"),
        ("\t3.5", "", "line 2: expected 5"),
        ("pair_ID", "id", "header"),
    ],
)
def test_a_bad_sick_row_is_named(tmp_path, old, new, message):
    (tmp_path / "sick.txt").write_text(SICK.replace(old, new))
    with pytest.raises(DlstmError, match=message):
        read_sick(tmp_path / "sick.txt")


def test_sts_is_rescaled_and_unscored_pairs_are_counted(tmp_path):
    (tmp_path / "STS.input.x.txt").write_text('"a\tb\nc\td\ne\tf"\ng\th\n')
    (tmp_path / "STS.gs.x.txt").write_text("0\n\n2.5\n5\n")
    pairs, unscored = read_sts(tmp_path / "STS.input.x.txt", (1, 5))
    assert [(pair.first, pair.score) for pair in pairs] == [('"a', 1), ("e", 3), ("g", 5)]
    assert unscored == 1


def test_overlap_ignores_order_case_and_punctuation():
    swapped, different = (
        Pair("1", "the owl, hoots!", "A Fox runs.", 1),
        Pair("2", "A fox runs", "An owl hoots", 1),
    )
    assert without_overlap([swapped, different], [Pair("3", "a fox runs", "The owl hoots", 5)]) == [different]


def test_the_real_corpora_have_their_published_sizes(mirror):
    splits = {split: read_sick(mirror / "sick" / name) for split, name in SICK_FILES.items()}
    assert [len(pairs) for pairs in splits.values()] == [4500, 500, 4927]
    kept, left_out = pretraining_pairs(mirror / "sts", splits, (1, 5))
    assert len(kept) + left_out["overlap_removed"] == 5342 + 6750


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "out").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic(tmp_path / "out") as partial:
        partial.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]

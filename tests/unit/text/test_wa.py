"""The .wa format, the task's data, and its scorer."""

import csv

import pytest

from dlstm.metrics.ists import Scorer, chunk_f1
from dlstm.support.errors import DlstmError
from dlstm.text.chunked import ChunkedPair, Link, split_brackets
from dlstm.text.wa import format_wa, read_ists, read_wa

WA = """\
<sentence id="1" status="">
// A cat sits .
// A black cat is sitting
<alignment>
1 2 <==> 1 2 3 // SPE2 // 4 // A cat <==> A black cat
3 <==> 4 5 // EQUI // 5 // sits <==> is sitting
4 <==> 0 // NOALI // NIL // . <==> -not aligned-
</alignment>
</sentence>
"""


@pytest.fixture
def read(tmp_path):
    def read_text(text, encoding="utf-8"):
        (tmp_path / "file.wa").write_bytes(text.encode(encoding))
        return read_wa(tmp_path / "file.wa")

    return read_text


def test_the_official_scorers_cases(mirror):
    folder = mirror / "ists-scorer-cases"
    if not folder.is_dir():
        pytest.skip("this mirror has no scorer cases")
    scorer = Scorer(read_wa(folder / "gold.wa"))
    cases = list(csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t"))
    assert len(cases) == 8
    for case in cases:
        scores = scorer.score(read_wa(folder / f"{case.pop('case')}.wa"))
        assert {name: f"{value:.4f}" for name, value in scores.items()} == case


def test_a_case_worked_from_the_definition(read):
    """Gold: 6 links of weight 1/3 and 2 of 1/2, 3 in all. System: only the second line, mislabelled."""
    system = WA.replace("1 2 <==> 1 2 3", "1 2 <==> 0").replace(
        "3 <==> 4 5 // EQUI // 5", "3 4 <==> 4 5 // EQUI_POL // 4"
    )
    ali = 2 * 1 * (1 / 3) / (1 + 1 / 3)  # the full stop makes no link, so precision is 1
    expected = {"ali": ali, "type": ali / 2, "score": ali * 0.8, "type_score": ali * 0.4}
    assert Scorer(read(WA)).score(read(system)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("dataset", "sizes"),
    [
        ("2015-headlines", [378, 378]),
        ("2015-images", [375, 375]),
        ("2016-headlines", [756, 375]),
        ("2016-images", [750, 375]),
        ("2016-answers-students", [330, 344]),
    ],
)
def test_no_pair_or_token_of_the_real_data_is_lost(mirror, read, dataset, sizes):
    for split, size in zip(("train", "test"), sizes, strict=True):
        pairs = read_ists(mirror, dataset, split)
        assert len(pairs) == size
        for pair in pairs:
            for tokens, chunks in zip(pair.tokens, pair.chunks, strict=True):
                assert [index for chunk in chunks for index in chunk] == list(range(len(tokens)))
        assert [(pair.tokens, pair.links) for pair in read(format_wa(pairs))] == [
            (pair.tokens, pair.links) for pair in pairs
        ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_line_ends_make_no_difference(read, encoding):
    text = WA.replace("black", "café")
    assert read(text.replace("\n", "\r\n"), encoding) == read(text)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("SPE2", "spe2", "line 5: unknown tag 'spe2'"),
        ("SPE2", "SPE2_EQUI", "line 5: the label SPE2_EQUI must have exactly one"),
        ("// 5 //", "// 6 //", "line 6: the score '6'"),
        ("// 5 //", "// NIL //", "line 6: the score NIL"),
        ("3 <==> 4 5", "x <==> 4 5", "line 6: each side"),
        ("4 <==> 0", "4 <==>", "line 7: each side"),
        (" // EQUI // 5 //", "", "line 6: expected"),
        ("<sentence", "<s", "line 5: an alignment comes before"),
        ("// A cat sits .\n", "", "line 1: the pair's two sentences"),
        ("<==>", "", "no alignment line"),
    ],
)
def test_a_malformed_file_gets_its_line_and_cause(read, old, new, message):
    with pytest.raises(DlstmError, match=message):
        read(WA.replace(old, new))


def test_tokens_that_look_like_markup_stay_tokens(read):
    pair = ChunkedPair(
        "1", (["//", "<==>"], ["</sentence>"]), ([(0, 1)], [(0,)]), [Link((0, 1), (0,), "REL", 2)]
    )
    assert read(format_wa([pair]))[0].links == pair.links


def test_broken_brackets_lose_no_word():
    assert split_brackets("[a b ] c [ d [ e ]") == (list("abcde"), [(0, 1), (2,), (3,), (4,)])


def test_chunk_f1_counts_exact_chunks():
    def pair(first):
        return [ChunkedPair("1", (list("abc"), ["d"]), (first, [(0,)]), [])]

    precision, recall = 2 / 4, 2 / 3
    assert chunk_f1(pair([(0, 1), (2,)]), pair([(0,), (1,), (2,)])) == pytest.approx(
        2 / (1 / precision + 1 / recall)
    )

"""From predictions to verdicts, figures and numbers."""

from dataclasses import replace

import numpy as np
import pytest
from programs import compile_latex
from scipy.stats import pearsonr

from dlstm.lab.corpora.test_sets import read_public
from dlstm.lab.report.numbers import numbers_tex, results
from dlstm.lab.report.test_sets import set_tables
from dlstm.lab.report.variant_figures import find_series
from dlstm.lab.steps.predictions import Predicted, read_predictions, write_predictions
from dlstm.lab.steps.scoring import score_rows
from dlstm.siamese.recipe import share_of
from dlstm.support.errors import DlstmError
from dlstm.text.pairs import Pair


def pairs_with(gold):
    return [Pair("same id", f"a{place}", "b", score) for place, score in enumerate(gold)]


def test_predictions_are_read_only_for_their_own_pairs(tmp_path):
    pairs = pairs_with([1.0, 2.0, 3.0])
    written = Predicted(
        [3, 1], np.arange(6.0).reshape(2, 3), np.array([list("abc"), list("cab")]), np.arange(3) > 1
    )
    write_predictions(tmp_path / "p", {"mine": {"test": written}}, {"test": pairs})
    np.testing.assert_equal(
        vars(read_predictions(tmp_path / "p", {"test": pairs})["mine"]["test"]), vars(written)
    )
    for others in (pairs[::-1], [replace(pairs[0], second="c"), *pairs[1:]]):
        with pytest.raises(DlstmError, match="other pairs"):
            read_predictions(tmp_path / "p", {"test": others})


def test_a_smaller_share_lies_within_a_larger_one():
    quarter, half, whole = (share_of(200, share).tolist() for share in (0.25, 0.5, 1))
    assert set(quarter) < set(half) and (len(quarter), len(half)) == (50, 100)
    assert half != whole[:100] and whole == list(range(200))


def test_pairs_that_a_system_has_seen_are_counted_and_then_left_out():
    gold, noise = np.random.default_rng(0).normal(size=(2, 100))
    seen, sets = np.arange(100) < 40, {"test": pairs_with(gold), "other": pairs_with(gold)}
    remembers, plain = (
        Predicted([0], (gold + 3 * noise * ~seen)[None], seen=seen),
        Predicted([0], (gold + noise)[None]),
    )
    systems = {"a": {"test": plain, "other": remembers}, "b": {"test": plain, "other": plain}}
    sizes = {"test": {"pairs": 100, "unseen": 100}, "other": {"pairs": 100, "unseen": 60}}
    tables = set_tables(score_rows(systems, sets, []), sizes, "pearson")
    assert tables["test_sets_seen"].rows == [["a", "0", "40"]]
    for name, start in {"test_sets": 0, "test_sets_unseen": 40}.items():
        expected = [pearsonr(gold + noise, gold)[0], pearsonr(remembers.scores[0, start:], gold[start:])[0]]
        assert tables[name].rows[0] == ["a", *(f"{value:.3f}" for value in (*expected, np.mean(expected)))]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ([{"size": 10}, {"size": 20}, {"encoder": "gru"}], {("size",): [(10,), (20,), (50,)]}),
        ([{"size": 10, "epochs": 5}, {"size": 20, "epochs": 5}], {("size",): [(10,), (20,)]}),
        ([{"train_share": 0.5}, {"size": 10}], {("train_share",): [(0.5,), (1,)]}),
        (
            [{"size": 10}, {"epochs": 5}, {"size": 10, "epochs": 5}],
            {("epochs", "size"): [(5, 10), (5, 50), (70, 10), (70, 50)]},
        ),
    ],
)
def test_variants_that_differ_in_one_or_two_numbers_make_a_series(changes, expected):
    usual = {"size": 50, "epochs": 70, "train_share": 1, "encoder": "lstm"}
    systems = {str(own): {"base": "dlstm", "changes": own, "usual": usual} for own in changes}
    assert {series.keys: list(series.points) for series in find_series({"dlstm": {}, **systems})} == expected


def test_numbers_take_any_name_and_refuse_an_unknown_one(tmp_path):
    rows = [("hf:a/b_c~$&é 5%#", seed, "my_set", "pearson", value) for seed, value in ((1, 0.5), (2, 0.7))]
    preamble = numbers_tex(results([*rows, *((*row[:3], "spearman", 0) for row in rows)], ["my_set"]))
    known = r"\result{hf:a/b_c~$&é 5--}{my_set}{pearson}"
    compile_latex(rf"\section{{{known}}}", tmp_path, preamble)
    assert r"{0.600}" in (tmp_path / "page.aux").read_text()
    with pytest.raises(AssertionError, match="There is no result"):
        compile_latex(r"\result{other}{my_set}{pearson}", tmp_path, preamble)


@pytest.mark.parametrize(
    ("name", "published"), {"stsb": 1379, "sts2014": 3750, "sts2015": 3000, "sts2016": 1186}.items()
)
def test_a_public_test_set_has_its_published_size(mirror, monkeypatch, name, published):
    monkeypatch.setenv("DLSTM_DATA_MIRROR", str(mirror))
    assert len(read_public(name, 1, 0)) == published

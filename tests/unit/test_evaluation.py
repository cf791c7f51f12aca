"""Evaluate, search and duplicates in Python, against SciPy, scikit-learn and scoring every pair."""

import copy
import itertools
import pickle
import shutil

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score, roc_auc_score
from toy import SAMPLE

import dlstm
from dlstm.lab.corpora.semeval import read_sick
from dlstm.models.folder import SHIPPED, read_manifest, write_manifest
from dlstm.text.pairs import distinct_sentences

PAIRS = read_sick(SAMPLE / "relatedness/sick/SICK_train.txt")
FIRST, SECOND, GOLD, LABELS = zip(*((p.first, p.second, p.score, p.entailment) for p in PAIRS), strict=True)
TEXTS = distinct_sentences(PAIRS)[:90]


def test_the_matrix_holds_the_scores_of_similarity(model):
    expected = model.similarity(*zip(*itertools.product(TEXTS[:3], TEXTS), strict=True)).reshape(3, -1)
    np.testing.assert_allclose(model.similarity_matrix(TEXTS[:3], TEXTS), expected, atol=1e-9)
    assert model.similarity_matrix([], TEXTS).shape == model.similarity_matrix(TEXTS, []).T.shape == (0, 90)


def test_short_lists_need_no_special_care(model):
    assert len(model.search("A cat", TEXTS[:2])) == 2
    assert model.search(["A cat"], []) == [[]]
    for threshold in (None, 4):
        found = [model.duplicates(own, threshold) for own in ([], ["A cat"], ["A cat", "A cat"])]
        assert found == [[], [], [[0, 1]]]
    with pytest.raises(dlstm.DlstmError, match="scores from 1 to 5"):
        model.duplicates(TEXTS, 0.9)


def test_evaluate_agrees_with_scipy(model):
    table, predicted = (
        dlstm.evaluate([model, "general"], FIRST, SECOND, GOLD, LABELS),
        model.similarity(FIRST, SECOND),
    )
    assert table.index.tolist() == ["general", "general (2)", "tfidf"]
    for name, function in {"pearson": stats.pearsonr, "spearman": stats.spearmanr}.items():
        assert table.loc["general", name] == pytest.approx(function(predicted, GOLD).statistic)
        error = stats.bootstrap(
            (predicted, GOLD),
            lambda a, b, f=function: f(a, b).statistic,
            paired=True,
            n_resamples=400,
            method="percentile",
            rng=0,
        ).standard_error
        assert table.loc["general", name] - table.loc["general", f"{name}_low"] == pytest.approx(
            1.96 * error, rel=0.2
        )
    assert table.loc["general", "accuracy"] == pytest.approx(
        np.equal(model.entailment(FIRST, SECOND), LABELS).mean()
    )
    first, second = np.split(TfidfVectorizer().fit_transform(FIRST + SECOND).toarray(), 2)
    assert table.loc["tfidf", "pearson"] == pytest.approx(
        stats.pearsonr((first * second).sum(1), GOLD).statistic
    )
    assert table.loc["general (2)", "p"] == pytest.approx(1)
    assert table.loc["tfidf", "difference"] == pytest.approx(
        table.pearson["tfidf"] - table.pearson["general"]
    )


def test_scores_of_0_and_1_get_an_auc_and_the_best_threshold(model):
    gold, predicted = np.array(GOLD) >= 4, model.similarity(FIRST, SECOND)
    row = dlstm.evaluate(model, FIRST, SECOND, gold).loc["general"]
    assert row.auc == pytest.approx(roc_auc_score(gold, predicted))
    assert row.f1 == pytest.approx(max(f1_score(gold, predicted >= own) for own in predicted))
    assert row.threshold_accuracy == pytest.approx(((predicted >= row.threshold) == gold).mean())


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        ([1, 2], "one score"),
        ([1, 1, 1], "Every gold score is 1"),
        ([1, None, 2], r"scores\[1\]"),
        ("abc", "numbers"),
    ],
)
def test_scores_that_cannot_be_evaluated_are_refused(model, scores, message):
    with pytest.raises(dlstm.DlstmError, match=message):
        dlstm.evaluate(model, FIRST[:3], SECOND[:3], scores)


@pytest.mark.parametrize("sentences", [pd.DataFrame({"a": ["A cat"]}), {"a": "A cat"}, {"A cat"}], ids=type)
def test_a_frame_a_dict_or_a_set_is_refused(model, sentences):
    for call in (
        model.encode,
        model.duplicates,
        lambda own: model.similarity(own, ["b"]),
        lambda own: model.search("b", own),
    ):
        with pytest.raises(dlstm.DlstmError, match=type(sentences).__name__):
            call(sentences)
    assert model.encode(pd.Series(["A cat"], index=["columns"])).shape == (1, 50)


def test_a_model_pickles_as_its_name_or_folder(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = shutil.copytree(SHIPPED / "general", tmp_path / "sick")
    own = dlstm.load("sick")  # the folder wins over the name
    assert repr(own) == repr(model)
    pickled = pickle.dumps(own)
    assert len(pickled) < 1000 > len(pickle.dumps(model))
    monkeypatch.chdir("/")
    assert copy.deepcopy(model).similarity("A cat", "A dog") == model.similarity("A cat", "A dog")
    write_manifest(folder, read_manifest(folder).model_copy(update={"seed": 99}))
    with pytest.raises(dlstm.DlstmError, match="has changed"):
        pickle.loads(pickled)
    with pytest.raises(dlstm.DlstmError, match="general, sick, accurate"):
        dlstm.load("genral")

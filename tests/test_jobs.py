"""Evaluate, search and duplicates in Python, against SciPy, scikit-learn and scoring every pair."""

import copy
import itertools
import pickle
import shutil

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score, roc_auc_score
from toy import SAMPLE

import dlstm
from dlstm.corpora.pairs import distinct_sentences
from dlstm.corpora.semeval import read_sick
from dlstm.models.folder import SHIPPED, read_manifest, write_manifest
from dlstm.models.neighbours import nearest

PAIRS = read_sick(SAMPLE / "relatedness/sick/SICK_train.txt")
FIRST, SECOND, GOLD, LABELS = zip(*((p.first, p.second, p.score, p.entailment) for p in PAIRS), strict=True)
TEXTS = distinct_sentences(PAIRS)[:90]


@pytest.fixture(params=[10**6, 50], ids=["all pairs", "candidates"])
def searcher(request, model, monkeypatch):
    monkeypatch.setattr(model._engine.scorer, "cheap_pairs", request.param)
    return model


def test_the_matrix_holds_the_scores_of_similarity(model):
    expected = model.similarity(*zip(*itertools.product(TEXTS[:3], TEXTS), strict=True)).reshape(3, -1)
    np.testing.assert_allclose(model.similarity_matrix(TEXTS[:3], TEXTS), expected, atol=1e-9)
    assert model.similarity_matrix([], TEXTS).shape == model.similarity_matrix(TEXTS, []).T.shape == (0, 90)


def test_search_by_score_gives_the_best_of_all_pairs(searcher):
    texts = [*TEXTS, TEXTS[0]]
    for scores, hits in zip(
        searcher.similarity_matrix(TEXTS[:4], texts),
        searcher.search(TEXTS[:4], texts, 3, rank="score"),
        strict=True,
    ):
        best = np.argsort(-scores.round(9), kind="stable")[:3]
        assert hits == [dlstm.Hit(index, texts[index], pytest.approx(scores[index])) for index in best]
    assert len(searcher.search("A cat", TEXTS[:2])) == 2
    assert searcher.search(["A cat"], []) == [[]]


def test_chains_are_those_of_all_pairs(searcher):
    texts = [*TEXTS, TEXTS[5], TEXTS[7].upper()]
    _, groups = connected_components(searcher.similarity_matrix(texts, texts) >= 4)
    expected = [own for group in set(groups) if len(own := np.flatnonzero(groups == group).tolist()) > 1]
    assert len(expected) > 5
    assert searcher.duplicates(texts, chain=True) == sorted(expected)
    assert [searcher.duplicates(own) for own in ([], ["A cat"], ["A cat", "A cat"])] == [[], [], [[0, 1]]]
    with pytest.raises(dlstm.DlstmError, match="scores from 1 to 5"):
        searcher.duplicates(texts, 0.9)


@pytest.mark.parametrize(("size", "count"), [(1003, 7), (9, 9), (40, 33)])
def test_the_nearest_points_are_exact(size, count):
    points = np.random.default_rng(0).normal(size=(size, 8)).astype(np.float32)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    distances, (found, cosines) = cdist(points[:9], points, "cosine"), nearest(points[:9], points, count)
    np.testing.assert_array_equal(found, distances.argsort(1)[:, :count])
    np.testing.assert_allclose(cosines, 1 - np.sort(distances)[:, :count], atol=1e-6)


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

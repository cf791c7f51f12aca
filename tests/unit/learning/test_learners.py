"""The shared learners against scikit-learn, LightGBM and autograd."""

import lightgbm
import numpy as np
import pytest
import torch
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from dlstm.learning.lexicon import Lexicon
from dlstm.learning.perceptron import Perceptron
from dlstm.learning.perceptron_training import backward
from dlstm.learning.settings import PerceptronSettings, TreeSettings
from dlstm.learning.trees import Trees
from dlstm.siamese.settings import EntailmentSettings
from dlstm.siamese.svm import Classifiers, drawn


@pytest.mark.parametrize("classes", [[0, 2], [0, 1, 2]])
def test_the_lexicon_is_scikit_learns_logistic_regression(classes):
    random = np.random.default_rng(0)
    targets = random.choice(classes, 80)
    rows = [[f"own {target}{random.integers(3)}", f"noise {random.integers(9)}"] for target in targets]
    matrix = DictVectorizer().fit_transform([dict.fromkeys(row, 1) for row in rows]).toarray()
    expected = LogisticRegression(C=0.5).fit(matrix, targets).predict_proba(matrix)
    model, _ = Lexicon.cross_fit(rows, targets, 3, 0.5, np.arange(80) % 2)
    found = model.predict([[*row, "never seen"] for row in rows])
    np.testing.assert_allclose(found[:, classes], expected, atol=0.01)


def test_held_out_predictions_do_not_know_their_own_label():
    rows, targets = [[f"row {index}"] for index in range(40)], np.arange(40) // 2 % 2
    model, held_out = Lexicon.cross_fit(rows, targets, 2, 100, np.arange(40) % 2)
    assert (model.predict(rows).argmax(1) == targets).all()
    np.testing.assert_allclose(held_out, 0.5, atol=0.01)


@pytest.mark.parametrize(("objective", "classes"), [("binary", 1), ("multiclass", 3), ("regression", 1)])
def test_stored_trees_predict_as_lightgbm_does(tmp_path, monkeypatch, objective, classes):
    boosters, real_train = [], lightgbm.train
    monkeypatch.setattr(
        lightgbm, "train", lambda *arguments: boosters.append(real_train(*arguments)) or boosters[0]
    )
    features = np.random.default_rng(0).normal(size=(300, 4))
    targets = (features[:, 0] > 0) + (classes > 1) * (features[:, 1] > 0).astype(int)
    features[::7, 0] = np.nan
    Trees.fit(
        features, targets, objective, TreeSettings(rounds=9, leaves=5, feature_share=1), 1, classes
    ).save(tmp_path / "trees")
    features[::5, 1] = np.nan  # missing where training had a value
    np.testing.assert_allclose(
        Trees.load(tmp_path / "trees").predict(features), boosters[0].predict(features)
    )


def test_the_perceptrons_gradient_is_autograds():
    random = np.random.default_rng(0)
    shapes = {"hidden_weight": (9, 20), "hidden_bias": (20,), "output_weight": (20, 3), "output_bias": (3,)}
    weights = {name: random.normal(0, 0.5, shape).astype(np.float32) for name, shape in shapes.items()}
    rows, targets = random.normal(size=(13, 9)).astype(np.float32), random.integers(3, size=13)
    noise = (random.random((13, 20)) > 0.25) / np.float32(0.75)
    gradient = {name: np.empty_like(own) for name, own in weights.items()}
    backward(weights, rows, noise, targets, gradient)

    first, first_bias, second, second_bias = tensors = [
        torch.tensor(own, requires_grad=True) for own in weights.values()
    ]
    logits = ((torch.tensor(rows) @ first + first_bias).relu() * torch.tensor(noise)) @ second + second_bias
    torch.nn.functional.cross_entropy(logits, torch.tensor(targets)).backward()
    for found, tensor in zip(gradient.values(), tensors, strict=True):
        np.testing.assert_allclose(found, tensor.grad, atol=1e-6)


def test_the_perceptron_learns_what_no_line_can(tmp_path):
    numbers = np.random.default_rng(0).normal(size=(600, 2))
    targets, nothing = (numbers.prod(1) > 0).astype(int), np.zeros((600, 0))
    settings = PerceptronSettings(epochs=60, learning_rate=0.02, dropout=0.1)
    folds = np.arange(500) % 2
    model, _ = Perceptron.cross_fit(numbers[:500], nothing[:500], targets[:500], 2, folds, settings, 1)
    model.save(tmp_path / "model")
    found = Perceptron.load(tmp_path / "model").predict(numbers[500:], nothing[500:]).argmax(1)
    assert (found == targets[500:]).mean() > 0.9


@pytest.mark.parametrize("classes", [2, 3, 4])
def test_stored_svms_predict_as_scikit_learn_does(tmp_path, classes):
    random = np.random.default_rng(0)
    encoded = random.normal(size=(1, 300, 2, 6)).astype(np.float32)
    features = np.abs(encoded[0, :, 0] - encoded[0, :, 1])
    labels = np.array(list("abcd"))[(features[:, :classes] + random.normal(0, 0.3, (300, classes))).argmax(1)]
    settings = EntailmentSettings(c=[1e-4, 4], gamma=[2])
    Classifiers.fit(encoded[:, :200], list(labels[:200]), np.arange(200) >= 150, settings).save(
        tmp_path / "svm"
    )
    svms = Classifiers.load(tmp_path / "svm")
    expected = make_pipeline(StandardScaler(), SVC(C=4, gamma=2 / 6)).fit(features[:200], labels[:200])
    assert svms.choice["c"] == 4
    assert svms.predict(encoded[:, 200:]).tolist() == [expected.predict(features[200:]).tolist()]


def test_the_svm_sees_a_draw_of_many_pairs_and_all_of_few(caplog):
    caplog.set_level("INFO")
    assert drawn(5, 5).tolist() == [0, 1, 2, 3, 4]
    kept = drawn(20_000, 1000)
    assert len(set(kept)) == 1000 and 100 < (kept >= 17_000).sum() < 200  # development pairs keep their share
    assert "1000 of the 20000" in caplog.text

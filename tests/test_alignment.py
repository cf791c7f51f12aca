import lightgbm
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from imports import ROOT
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from dlstm.alignment.chunking import chunk, merge
from dlstm.alignment.joint.data import Segments, with_noise
from dlstm.alignment.joint.model import JointModel
from dlstm.alignment.joint.network import JointNetwork
from dlstm.alignment.matching import add_satellites, main_nodes
from dlstm.alignment.paper.aligner import Evidence, Weights, align, align_on_shared_tokens
from dlstm.alignment.paper.cross_validation import assign_folds
from dlstm.alignment.words import parse_given_tokens
from dlstm.corpora.chunked import ChunkedPair, Link, split_brackets
from dlstm.corpora.ists import read_ists
from dlstm.learning.lexicon import Lexicon
from dlstm.learning.trees import Trees
from dlstm.support.params import JointSettings, TreeSettings, VectorSettings
from dlstm.text.vectors import load_vectors
from dlstm.text.word_vectors import WordVectors


def make_pair(first, second, links=()):
    tokens, chunks = zip(split_brackets(first), split_brackets(second), strict=True)
    return ChunkedPair("1", tokens, chunks, list(links))


def vectors_for(pairs):
    words = {word for pair in pairs for tokens in pair.tokens for word in tokens}
    return WordVectors.of(load_vectors(VectorSettings(length=None), words))


def evidence_for(parser, pair):
    return Evidence.gather(pair, parse_given_tokens(parser, [pair]), vectors_for([pair]), 0.7)


def linked_texts(pair):
    return [tuple(map(" ".join, pair.words(link))) for link in pair.aligned]


@pytest.mark.parametrize(
    ("kinds", "sizes"),
    [("PN", [2]), ("NCN", [3]), ("N,N", [3]), ("N,N,CN", [6]), ("NVPNCN", [1, 1, 4]), ("NONVP", [1] * 5)],
)
def test_the_four_merging_rules(kinds, sizes):
    assert list(map(len, merge([(kind, (index,)) for index, kind in enumerate(kinds)]))) == sizes


@pytest.mark.parametrize(
    "text",
    [
        "[ The old baker ] [ is not standing ] [ in the shop ] [ . ]",
        "[ A goat and a lamb ] [ graze ] [ and ] [ the farmer ] [ sleeps ]",
        "[ The sailor ] [ 's boat ] [ sank ] [ in front of the pier. ]",
    ],
)
def test_chunks_follow_the_tasks_conventions_and_keep_its_tokens(parser, text):
    pair = make_pair(text, text)
    (parse,) = parse_given_tokens(parser, [pair]).values()
    assert chunk(parse) == pair.chunks[0]


def test_the_word_aligner_tells_repeated_words_apart_by_context(parser):
    pair = make_pair(
        "the UN praised the well-known baker", "the baker , well known , thanked the United Nations"
    )
    aligned = {tuple(link) for link in np.argwhere(evidence_for(parser, pair).measures[..., 3]).tolist()}
    assert aligned >= {(1, 8), (1, 9), (4, 3), (4, 4), (5, 1), (0, 7), (3, 0)}


def test_matching_is_optimal_and_not_greedy():
    assert main_nodes(np.array([[0.9, 0.8, 0], [0.8, 0.1, 0], [0, 0, 0.1]]), 0.2) == [([0], [1]), ([1], [0])]


@given(st.integers(0, 10**6))
def test_satellites_never_make_a_link_many_to_many(seed):
    random = np.random.default_rng(seed)
    strength = random.random((5, 6))
    groups = main_nodes(strength, 0.85)
    add_satellites(groups, (strength, strength.T), 0.3)
    assert all(min(map(len, group)) == 1 for group in groups)
    for side in (0, 1):
        used = [index for group in groups for index in group[side]]
        assert len(used) == len(set(used))


def test_the_aligner_finds_synonyms_and_satellites_and_the_baseline_does_not(parser):
    pair = make_pair(
        "[ Kids ] [ eat ] [ the garden pears ] [ . ]",
        "[ Children ] [ eat ] [ the pears ] [ of the garden ] [ today ]",
    )
    aligned = align(pair, evidence_for(parser, pair), Weights(main_threshold=0.35))
    assert linked_texts(aligned) == [
        ("Kids", "Children"),
        ("eat", "eat"),
        ("the garden pears", "the pears of the garden"),
    ]
    assert [(link.sides, link.label) for link in aligned.links[3:]] == [
        (((5,), ()), "NOALI"),
        (((), (7,)), "NOALI"),
    ]
    baseline = align_on_shared_tokens(pair)
    assert [(link.first, link.label, link.score) for link in baseline.aligned] == [
        ((1,), "EQUI", 5),
        ((2, 3, 4), "EQUI", 5),
    ]


@pytest.mark.parametrize("cell", ["lstm", "rnn"])
def test_the_stacked_encoder_equals_torchs_own_layers(cell):
    network = JointNetwork(cell, 6, JointSettings(memory_size=4, rnn_activation="tanh"), [1, 2])
    torch.manual_seed(0)
    table, words, lengths = torch.randn(9, 6), torch.randint(9, (2, 7, 5)), torch.randint(1, 6, (2, 7))
    encoded = network.encode(table, words, lengths)
    for model in range(2):
        layer = {"lstm": torch.nn.LSTM, "rnn": torch.nn.RNN}[cell](6, 4, batch_first=True)
        parts = {"ih": network.input, "hh": network.recurrent}
        layer.load_state_dict(
            {f"weight_{name}_l0": part.weight[model].T for name, part in parts.items()}
            | {f"bias_{name}_l0": part.bias[model, 0] for name, part in parts.items()}
        )
        torch.testing.assert_close(
            encoded[model], layer(table[words[model]])[0][range(7), lengths[model] - 1]
        )


def test_the_joint_model_learns_both_tasks_and_its_seeds_are_independent(tmp_path):
    pairs = read_ists(ROOT / "src/dlstm/corpora/sample/ists", "2016-images", "train")
    data, settings = Segments.build(pairs, vectors_for(pairs)), JointSettings(memory_size=30, epochs=40)
    JointModel("lstm", 300, settings, [1, 2]).fit(data).save(tmp_path / "model")
    scores, probabilities = JointModel.load(tmp_path / "model").predict(data)
    learnt = data.labels >= 0
    assert not learnt.all()  # OPPO
    assert (probabilities.argmax(-1) == data.labels)[:, learnt].mean() > 0.9
    assert np.abs(scores - data.scores)[:, learnt].mean() < 0.2

    short = settings.model_copy(update={"epochs": 1})
    together, alone = (
        JointModel("lstm", 300, short, seeds).fit(data).predict(data)[0][-1] for seeds in ([1, 2], [2])
    )
    np.testing.assert_allclose(together, alone, atol=1e-3)


def test_run_3_adds_the_systems_links_with_their_gold_labels():
    gold = make_pair(
        "[ a b ] [ c ] [ d ]", "[ e f ] [ g ] [ h ]", [Link((0, 1), (0, 1), "SIMI", 3), Link((2,), (2,))]
    )
    system = make_pair("a b c d", "e f g h", [Link((1,), (0, 1)), Link((2,), (2,)), Link((3,), (3,))])
    assert with_noise([gold], [system])[0].links == [*gold.links, Link((1,), (0, 1), "SIMI", 3)]


def test_folds_keep_a_sentence_pair_together():
    folds = assign_folds(np.arange(12).repeat(3), 4, seed=1).reshape(12, 3)
    assert (folds == folds[:, :1]).all()
    assert np.bincount(folds[:, 0]).tolist() == [3] * 4


@pytest.mark.parametrize("classes", [[0, 2], [0, 1, 2]])
def test_the_lexicon_is_scikit_learns_logistic_regression(classes):
    random = np.random.default_rng(0)
    targets = random.choice(classes, 80)
    rows = [[f"own {target}{random.integers(3)}", f"noise {random.integers(9)}"] for target in targets]
    matrix = DictVectorizer().fit_transform([dict.fromkeys(row, 1) for row in rows]).toarray()
    expected = LogisticRegression(C=0.5).fit(matrix, targets).predict_proba(matrix)
    found = Lexicon.fit(rows, targets, 3, 0.5).predict([[*row, "never seen"] for row in rows])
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

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from toy import ROOT
from training_data import NEEDS_CUDA, random_segments

from dlstm.alignment.chunking import chunk, merge
from dlstm.alignment.evidence import Evidence
from dlstm.alignment.joint.data import Segments, assign_folds, with_noise
from dlstm.alignment.joint.model import JointModel
from dlstm.alignment.joint.torch_backend import JointNetwork, TorchBackend, active_rows
from dlstm.alignment.matching import add_satellites, main_nodes
from dlstm.alignment.paper import Weights, align, align_on_shared_tokens
from dlstm.alignment.settings import JointSettings
from dlstm.alignment.words import parse_given_tokens
from dlstm.text.chunked import ChunkedPair, Link, split_brackets
from dlstm.text.settings import VectorSettings
from dlstm.text.vectors import WordVectors, load_vectors
from dlstm.text.wa import read_ists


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
    settings = JointSettings(memory_size=4, rnn_activation="tanh")
    network = JointNetwork(cell, JointModel(cell, 6, settings, [1, 2]).backend.weights, settings)
    torch.manual_seed(0)
    table, words, lengths = torch.randn(9, 6), torch.randint(9, (2, 7, 5)), torch.randint(1, 6, (2, 7))
    encoded = network.encode(table, words, lengths, active_rows(lengths.numpy()))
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
    pairs = read_ists(ROOT / "src/dlstm/lab/corpora/sample/ists", "2016-images", "train")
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
    np.testing.assert_array_equal(together, alone)


@pytest.mark.parametrize(("cell", "activation"), [("lstm", "sigmoid"), ("rnn", "sigmoid"), ("rnn", "tanh")])
@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=NEEDS_CUDA)])
def test_the_joint_kernel_trains_as_autograd_and_torchs_adagrad_do(cell, activation, device):
    data = random_segments()
    settings = JointSettings(
        memory_size=19, hidden_size=5, rnn_activation=activation, epochs=2, batch_size=10, regularization=0.01
    )
    start = JointModel(cell, 7, settings, [1, 2]).backend.weights
    kernel = JointModel(cell, 7, settings, [1, 2]).fit(data)
    reference = JointModel(cell, 7, settings, [1, 2], device)
    reference.backend = TorchBackend(cell, reference.weights, settings, device)
    reference.fit(data)
    for name, expected in reference.backend.weights.items():
        assert np.abs(expected - start[name]).max() > 0.02
        np.testing.assert_allclose(kernel.backend.weights[name], expected, atol=2e-3, err_msg=name)
    for found, expected in zip(kernel.predict(data), reference.predict(data), strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-4)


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

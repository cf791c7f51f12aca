"""The kernel and the torch trainer against plain torch: nn.LSTM, autograd and torch.optim."""

from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import pearsonr, spearmanr
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence
from training_data import INPUT, NEEDS_CUDA, RECIPES, random_data, random_tree, start

from dlstm.siamese import encoders, kernel
from dlstm.siamese.checkpoint import Checkpoint, Run
from dlstm.siamese.dataset import draw_schedule
from dlstm.siamese.encoders import LABELS, encoder_class, encoder_names
from dlstm.siamese.kernel import KernelTrainer
from dlstm.siamese.network import Network, similarity
from dlstm.siamese.scoring import predict
from dlstm.siamese.settings import NetworkSettings, TrainingSettings
from dlstm.siamese.torch_trainer import TorchTrainer
from dlstm.siamese.training import pretrain, train
from dlstm.support.errors import DlstmError


def as_matrix(model, part=lambda parameter: parameter):
    lstm = model.encoder.layer
    blocks = [part(lstm.weight_ih_l0).T, part(lstm.weight_hh_l0).T, part(lstm.bias_ih_l0)[None]]
    return torch.cat(blocks).detach().numpy()


def torch_encode(model, data, chosen, noise=None, shift=0):
    table, words, mask, starts, *syntax = map(torch.tensor, data.sentences)
    words, mask, *syntax = (
        pad_sequence([column[starts[index] : starts[index + 1]] for index in chosen], batch_first=True)
        for column in (words, mask, *syntax)
    )
    vectors = table[words] * (1 if noise is None else torch.tensor(noise)[(words + shift) % len(noise)])
    return model(vectors, mask, starts.diff()[chosen].long(), syntax if model.encoder.reads_syntax else ())


def torch_loss(model, data, batch, noise=None, shift=0):
    encoded = torch_encode(model, data, data.pairs[batch].ravel(), noise, shift)
    return torch.nn.functional.mse_loss(
        similarity(encoded[0::2], encoded[1::2]), torch.tensor(data.targets[batch])
    )


def torch_train(checkpoint, data, settings, schedules):
    model = Network(checkpoint)
    lstm = model.encoder.layer
    matrices = [lstm.weight_ih_l0, lstm.weight_hh_l0]
    if settings.optimizer == "adam":
        groups = [{"params": matrices}, {"params": [lstm.bias_ih_l0], "weight_decay": 0}]
        optimizer = torch.optim.AdamW(
            groups, settings.learning_rate, eps=settings.epsilon, weight_decay=settings.weight_decay
        )
    else:
        optimizer = torch.optim.Adadelta(
            [*matrices, lstm.bias_ih_l0], settings.learning_rate, settings.rho, settings.epsilon
        )
    for order, noise, shifts in schedules:
        for number, shift in enumerate(shifts):
            optimizer.zero_grad()
            batch = order[number * settings.batch_size :][: settings.batch_size]
            torch_loss(model, data, batch, noise, shift).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), settings.clip_norm)
            optimizer.step()
    return as_matrix(model)


def test_reference_follows_the_papers_worked_example():
    """v = h_6 + α (h_2 + h_4) / 2 for the mask (0, 1, 0, 1, 0, 0), with h from equations 2-7."""
    weights = start([1]).weights[0].astype(float)
    words = np.random.default_rng(0).normal(size=(6, INPUT))
    state, memory, states = np.zeros(5), np.zeros(5), []
    for word in words:
        i, f, candidate, o = np.split(np.concatenate([word, state, [1]]) @ weights, 4)
        memory = np.tanh(candidate) / (1 + np.exp(-i)) + memory / (1 + np.exp(-f))
        state = np.tanh(memory) / (1 + np.exp(-o))
        states.append(state)
    found = Network(start([1]))(
        torch.tensor(words[None]).float(), torch.tensor([[0, 1, 0, 1, 0, 0]]), torch.tensor([6])
    )
    np.testing.assert_allclose(found[0].detach(), states[5] + 0.5 * (states[1] + states[3]) / 2, atol=1e-6)


def test_initial_weights_are_the_papers():
    weights = Checkpoint.initial("lstm", 300, NetworkSettings(), 0, [1, 2]).weights
    assert weights.shape == (2, 351, 200)
    assert weights[:, :-1].std() == pytest.approx(0.02, rel=0.02)
    assert (weights[:, -1, 50:100] == 2.5).all()
    assert not np.array_equal(weights[0], weights[1])


@given(seed=st.integers(0, 10**6), alpha=st.sampled_from([0, 0.3, 1]), hidden=st.sampled_from([1, 5, 50]))
def test_kernel_outputs_and_gradients_match_autograd(seed, alpha, hidden):
    data, checkpoint = random_data(seed), start([seed], hidden, alpha)
    (weights,) = checkpoint.weights
    if hidden == 50:
        weights /= 8  # or exp(-L1) and its gradient vanish
    model = Network(checkpoint)
    expected = torch_encode(model, data, np.arange(len(data.sentences.starts) - 1)).detach()
    np.testing.assert_allclose(
        kernel.encode(weights, data.sentences, alpha, batch_size=9), expected, atol=1e-5
    )

    gradient, no_noise = np.empty_like(weights), np.ones((1, INPUT), np.float32)
    loss = kernel.Kernel(weights, data.sentences, alpha).loss(data.pairs, data.targets, no_noise, 0, gradient)
    expected_loss = torch_loss(model, data, slice(None))
    expected_loss.backward()
    assert loss == pytest.approx(expected_loss.item(), abs=1e-5)
    assert np.abs(gradient).max() > 1e-4
    np.testing.assert_allclose(
        gradient, as_matrix(model, lambda parameter: parameter.grad), atol=2e-6, rtol=1e-3
    )


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("backend", ["kernel", "cpu", pytest.param("cuda", marks=NEEDS_CUDA)])
def test_each_trainer_equals_plain_torch(backend, recipe):
    data, settings, checkpoint = random_data(1), RECIPES[recipe], start([1])
    random = np.random.default_rng(0)
    schedules = [draw_schedule(random, data, settings) for _ in range(settings.epochs)]
    if backend == "kernel":
        trainer = KernelTrainer(checkpoint, data, settings)
    else:
        trainer = TorchTrainer(checkpoint, data, settings, backend)
    for schedule in schedules:
        trainer.run_epoch(schedule)
    expected = torch_train(checkpoint, data, settings, schedules)
    assert np.abs(expected - checkpoint.weights[0]).max() > 1e-3
    np.testing.assert_allclose(trainer.weights, expected, atol=1e-5)


@pytest.mark.parametrize("encoder", encoder_names())
def test_an_encoder_does_not_read_the_padding_and_its_weights_survive_storage(encoder):
    checkpoint, data = start([1], encoder=encoder), random_data(1)
    network = Network(checkpoint)
    alone = [torch_encode(network, data, np.array([index]))[0].detach() for index in range(23)]
    np.testing.assert_allclose(network.encode(data.sentences), np.stack(alone), atol=1e-6)
    np.testing.assert_array_equal(network.encoder.to_array(), checkpoint.weights[0])


@pytest.mark.parametrize("masks", [True, False])
def test_an_encoder_that_reads_the_padding_is_refused_before_it_trains(monkeypatch, masks):
    class Attention(encoders.Encoder):
        def __init__(self, input_size, hidden_size):
            super().__init__()
            self.layer = torch.nn.Linear(input_size, hidden_size)

        def forward(self, vectors, lengths):
            states = self.layer(vectors)
            is_padding = (torch.arange(vectors.shape[1]) >= lengths[:, None]) & masks
            attention = states[..., 0].masked_fill(is_padding, -torch.inf).softmax(1)
            return states, (attention[..., None] * states).sum(1)

    monkeypatch.setattr(encoders, "encoder_class", lambda _: Attention)
    with nullcontext() if masks else pytest.raises(DlstmError, match="attention reads the padding"):
        start([1], encoder="attention")


def test_at_small_rates_only_the_product_of_rate_and_epochs_matters():
    data, first = random_data(0, pairs=64), start([1])

    def travelled(rate, epochs):
        settings = TrainingSettings(epochs=epochs, learning_rate=rate, batch_size=4)
        return train(first, data, data, settings, "cpu", metric=None).checkpoint.weights - first.weights

    full = travelled(0.00275, 640)
    assert np.linalg.norm(travelled(0.0275, 64) - full) < 0.1 * np.linalg.norm(full)
    assert np.linalg.norm(travelled(0.00275, 64) - full) > 0.5 * np.linalg.norm(full)


@pytest.mark.parametrize("encoder", ["lstm", "gru"])
def test_a_scale_trains_as_longer_vectors_do_and_the_result_reads_plain_ones(encoder):
    data, first, settings = random_data(0), start([1], encoder=encoder), RECIPES["paper"]

    def trained(checkpoint, pairs):
        pretrained = pretrain(checkpoint, pairs, pairs, settings, "cpu")
        return predict(train(pretrained, pairs, pairs, settings, "cpu").checkpoint, pairs)

    longer = replace(data, sentences=data.sentences._replace(vectors=3 * data.sentences.vectors))
    np.testing.assert_allclose(
        trained(replace(first, input_scale=3.0), data), trained(first, longer), atol=1e-5
    )


def test_the_bilstm_is_torchs_bidirectional_layer_with_its_weights_in_the_same_order():
    torch.manual_seed(0)
    layer, encoder = (
        torch.nn.LSTM(INPUT, 5, batch_first=True, bidirectional=True),
        encoder_class("bilstm")(INPUT, 5),
    )
    encoder.load_array(torch.cat([part.ravel() for part in layer.state_dict().values()]).numpy())
    vectors, lengths = torch.randn(3, 6, INPUT), torch.tensor([4, 1, 6])
    packed, (ends, _) = layer(pack_padded_sequence(vectors, lengths, batch_first=True, enforce_sorted=False))
    states, basic = encoder(vectors, lengths)
    inside = torch.arange(6) < lengths[:, None]
    torch.testing.assert_close(states[inside], pad_packed_sequence(packed, batch_first=True)[0][inside])
    torch.testing.assert_close(basic, torch.cat(tuple(ends), -1))


def subtree(encoder, inputs, heads, word, states):
    """Equations 2 to 8 of Tai et al. 2015, one node at a time."""
    children = [subtree(encoder, inputs, heads, child, states) for child in np.flatnonzero(heads == word)]
    to_forget, *to_gates = encoder.from_word(inputs[word]).chunk(4)
    summed = sum((state for state, _ in children), torch.zeros(5))
    i, o, u = (
        one + other for one, other in zip(to_gates, encoder.from_children(summed).chunk(3), strict=True)
    )
    cell = i.sigmoid() * u.tanh()
    for state, child_cell in children:
        cell = cell + (to_forget + encoder.from_child(state)).sigmoid() * child_cell
    states[word] = o.sigmoid() * cell.tanh()
    return states[word], cell


@given(seed=st.integers(0, 10**6), label_size=st.sampled_from([0, 3]))
def test_the_batched_tree_lstm_is_a_plain_recursion(seed, label_size):
    random, _ = np.random.default_rng(seed), torch.manual_seed(seed)
    encoder, lengths = encoder_class("tree")(INPUT, 5, label_size), torch.tensor([6, 1, 9, 2])
    trees = [random_tree(random, length) for length in lengths.tolist()]
    vectors, labels = torch.randn(4, 9, INPUT), torch.randint(LABELS, (4, 9))
    states, roots = encoder(vectors, lengths, pad_sequence(list(map(torch.tensor, trees)), True), labels)
    inputs = torch.cat([vectors, encoder.label_vectors(labels)], -1) if label_size else vectors
    expected_roots = []
    for row, heads in enumerate(trees):
        expected = {}
        expected_roots.append(subtree(encoder, inputs[row], heads, heads.argmin(), expected)[0])
        torch.testing.assert_close(
            states[row, : len(heads)], torch.stack([expected[word] for word in sorted(expected)])
        )
    torch.testing.assert_close(roots, torch.stack(expected_roots))
    found, expected = (
        torch.autograd.grad(sum(side).sum(), encoder.parameters()) for side in (roots, expected_roots)
    )
    torch.testing.assert_close(found, expected)


def test_an_unknown_encoder_is_refused():
    with pytest.raises(DlstmError, match=r"no encoder 'gur'\. Choose one of bilstm, gru, lstm, tree"):
        start([1], encoder="gur")


def run(seeds=(1, 2), metric="pearson", encoder="lstm", **settings):
    checkpoint = start(seeds, encoder=encoder)
    return train(
        checkpoint,
        random_data(1),
        random_data(2),
        TrainingSettings(batch_size=2, **settings),
        "cpu",
        metric,
    )


@pytest.mark.parametrize("encoder", encoder_names())
def test_each_seed_keeps_its_best_epoch_on_development_data(encoder, tmp_path):
    run(epochs=12, encoder=encoder).save(tmp_path / "run")
    result, dev = Run.load(tmp_path / "run"), random_data(2)
    assert result.checkpoint.epochs == list(result.dev_pearson.argmax(1) + 1) != [12, 12]
    for predicted, curve in zip(predict(result.checkpoint, dev, (1, 5)), result.dev_pearson, strict=True):
        assert pearsonr(predicted, dev.targets).statistic == pytest.approx(curve.max(), abs=1e-6)
    assert (result.losses[:, -1] < result.losses[:, 0]).all()


def test_spearman_can_choose_the_epoch():
    dev, seeds = random_data(2), (1, 2, 3)
    by_epoch = [predict(run(seeds, None, epochs=epochs).checkpoint, dev) for epochs in range(1, 13)]
    scores = np.array([[spearmanr(row, dev.targets).statistic for row in rows] for rows in by_epoch])
    chosen = run(seeds, "spearman", epochs=12).checkpoint.epochs
    assert chosen == list(scores.round(9).argmax(0) + 1) != run(seeds, epochs=12).checkpoint.epochs


def test_a_seed_does_not_depend_on_the_others():
    assert np.array_equal(
        run((1, 2), epochs=2).checkpoint.weights[1], run((2,), epochs=2).checkpoint.weights[0]
    )


def test_averaging_is_the_mean_of_the_epochs_at_first():
    first, second = (run(epochs=epochs, metric=None).checkpoint.weights for epochs in (1, 2))
    averaged = run(epochs=2, averaging=0.9, metric=None).checkpoint.weights
    np.testing.assert_allclose(averaged, (first + second) / 2, atol=1e-6)


def test_a_diverging_run_stops():
    with pytest.raises(DlstmError, match=r"diverged \(NaN\) in epoch 1.*learning_rate"):
        run(epochs=2, optimizer="adam", learning_rate=1e38)

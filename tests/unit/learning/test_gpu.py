"""Choosing a device, and training on one. Torch's `meta` device holds no values, so any wait for it fails."""

import logging
from dataclasses import replace
from unittest.mock import Mock

import mock_graphs
import numpy as np
import pytest
import torch
from torch.optim.optimizer import register_optimizer_step_post_hook
from torch.utils._python_dispatch import TorchDispatchMode
from toy import SAMPLE
from training_data import NEEDS_CUDA, RECIPES, random_data, random_segments, start

from dlstm.alignment.joint import torch_backend
from dlstm.alignment.joint.model import JointModel
from dlstm.alignment.settings import JointSettings
from dlstm.lab.corpora.semeval import read_sick
from dlstm.lab.training.cross_encoder import CrossEncoder
from dlstm.lab.training.settings import CrossEncoderSettings, FineTuningSettings
from dlstm.lab.training.transformer import fit_masked
from dlstm.learning import gpu
from dlstm.siamese import torch_trainer
from dlstm.siamese.dataset import draw_schedule
from dlstm.siamese.encoders import encoder_class, encoder_names
from dlstm.siamese.encoders.gru import Gru
from dlstm.siamese.settings import TrainingSettings
from dlstm.siamese.torch_trainer import TorchTrainer
from dlstm.support.device import choose_device, small_network_device
from dlstm.support.errors import DlstmError
from dlstm.text.pairs import distinct_sentences, gold_scores
from dlstm.text.sentence import ROOT, Sentence

ENCODERS = {name: encoder_class(name) for name in encoder_names()}
PAIRS = read_sick(SAMPLE / "relatedness/sick/SICK_train.txt")
JOINT = JointSettings(memory_size=4, hidden_size=3, batch_size=3)


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_an_unusable_gpu_is_reported(monkeypatch, caplog):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    assert choose_device("auto") == "cpu"
    assert "has a GPU that torch cannot use" in caplog.text
    with pytest.raises(DlstmError, match="'cuda' cannot be used"):
        choose_device("cuda")


@pytest.mark.parametrize(
    ("job", "gpus", "requested", "small"),
    [
        (None, "0", "auto", "cpu"),
        ("7", "", "auto", "cpu"),
        ("7", "0", "auto", "cuda"),
        (None, "0", "cuda", "cuda"),
    ],
)
def test_a_small_network_takes_a_gpu_only_in_a_job_that_was_given_one(
    monkeypatch, job, gpus, requested, small
):
    monkeypatch.setattr(torch, "ones", Mock(return_value=torch.ones(1)))  # any device computes
    monkeypatch.setenv("SLURM_JOB_ID", job) if job else monkeypatch.delenv("SLURM_JOB_ID", raising=False)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", gpus)
    assert (small_network_device(requested), choose_device(requested)) == (small, "cuda")


@pytest.mark.parametrize("requested", ["auto", "cuda"])
@pytest.mark.parametrize(
    "message", ["CUDA error: out of memory", "CUDA error: CUDA-capable device(s) is/are busy or unavailable"]
)
def test_a_full_or_busy_gpu_is_an_error_even_under_auto(monkeypatch, requested, message):
    def fail(*_, **__):
        raise RuntimeError(message)

    monkeypatch.setattr(torch, "ones", fail)
    with pytest.raises(DlstmError, match=r"full or in use.*nvidia-smi"):
        choose_device(requested)


def test_a_memory_that_fills_in_training_names_the_setting_and_other_errors_stay():
    with pytest.raises(DlstmError, match=r"ran out of memory.*batch_size"), gpu.training_on("cuda"):
        raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB")
    with pytest.raises(RuntimeError, match="shapes"), gpu.training_on("cuda"):
        raise RuntimeError("the shapes differ")


def joint_backend(settings, device):
    return torch_backend.TorchBackend(
        "lstm", JointModel("lstm", 7, settings, [1, 2]).weights, settings, device
    )


def one_epoch(name, device, size):
    """Of 11 pairs or 23 links, in batches of this size."""
    if name in ENCODERS:
        data, settings = random_data(1), TrainingSettings(epochs=1, batch_size=size, dropout=0.1)
        trainer = TorchTrainer(start([1], encoder=name), data, settings, device)
        return lambda: trainer.run_epoch(draw_schedule(np.random.default_rng(0), data, settings))
    settings = JOINT.model_copy(update={"batch_size": size})
    backend = joint_backend(settings, device)
    return lambda: backend.run_epoch(random_segments(), np.tile(np.arange(23), (2, 1)))


class Uploads(TorchDispatchMode):
    count = 0

    def __torch_dispatch__(self, operation, types, arguments=(), keywords=None):
        result = operation(*arguments, **keywords or {})
        self.count += operation == torch.ops.aten._to_copy.default and arguments[0].is_cpu and result.is_meta
        return result


@pytest.mark.parametrize("name", [*(name for name, own in ENCODERS.items() if own.is_capturable), "joint"])
def test_an_epoch_copies_nothing_for_a_step_and_waits_only_at_its_end(name, monkeypatch):
    for module in (torch_trainer, torch_backend):
        monkeypatch.setattr(module, "check_against_cpu", lambda *_: None)
    # Torch lacks this one for `meta`.
    monkeypatch.setattr(torch.nn.functional, "multi_margin_loss", lambda margins, *_, **__: margins.sum())
    monkeypatch.setattr(torch, "as_tensor", lambda array, device: torch.from_numpy(array).to(device))
    counts = []
    epoch = one_epoch(name, "meta", 12 if name == "joint" else 6)
    hook = register_optimizer_step_post_hook(lambda *_: counts.append(uploads.count))
    with hook, Uploads() as uploads, pytest.raises(RuntimeError, match="meta tensors"):
        epoch()
    assert len(counts) == 2
    assert counts[0] == counts[1] > 0


def check(fault):
    """On `cpu:0`, which stands in for a GPU. `fault(output, batch)` is what it makes of the network's output."""
    torch.manual_seed(0)
    network = torch.nn.Sequential(torch.nn.Dropout(0.5), torch.nn.Linear(4, 1))
    rows = torch.randn(12, 4)

    def loss(batch, device):
        output = network(rows[batch])
        return (output if device == "cpu" else fault(output, batch)).square().mean()

    gpu.check_against_cpu(network, "cpu:0", np.arange(12), 3, loss)
    return network


@pytest.mark.parametrize(
    "fault",
    [
        lambda output, _: output * 1.01,
        lambda output, _: output * 1.01 - output.detach() * 0.01,  # the loss is right
        lambda output, _: output * torch.nan,
    ],
)
def test_a_device_that_differs_from_the_cpu_stops_the_stage(fault):
    with pytest.raises(DlstmError, match=r"does not compute what the CPU does.*device: cpu"):
        check(fault)


def test_the_check_bears_dropout_rounding_and_one_odd_batch_and_leaves_no_trace(caplog):
    with caplog.at_level(logging.INFO, "dlstm"):
        network = check(lambda output, batch: output * (2 if 0 in batch else 1 + 1e-6))
    assert "agrees with the CPU" in caplog.text
    assert network[0].training
    assert network[1].weight.grad is None


@pytest.mark.parametrize("name", ["gru", "joint"])
def test_each_trainer_makes_the_check_before_its_first_step(name, monkeypatch):
    monkeypatch.setattr(gpu, "TOLERANCE", -1)
    one_epoch(name, "cpu", 4)()
    hook = register_optimizer_step_post_hook(lambda *_: pytest.fail("it trained"))
    with hook, pytest.raises(DlstmError, match="does not compute what the CPU does"):
        one_epoch(name, "cpu:0", 4)()


def test_few_padded_lengths_serve_all_batches():
    lengths = np.arange(1, 301)
    padded = np.array([gpu.padded_length(length) for length in lengths.tolist()])
    assert ((lengths <= padded) & (padded < 1.25 * lengths)).all()
    assert len(set(padded)) < 30


@pytest.mark.parametrize(("encoder", "recipe"), [("lstm", "paper"), ("gru", "adam"), ("bilstm", "clipped")])
def test_replayed_steps_train_the_dlstm_as_plain_ones_do(encoder, recipe, monkeypatch, caplog):
    captured = mock_graphs.install(monkeypatch)
    monkeypatch.setattr(torch_trainer, "padded_length", lambda length: length + length % 2)  # these are short
    data, settings, checkpoint = random_data(1), RECIPES[recipe], start([1], encoder=encoder)
    plain = TorchTrainer(checkpoint, data, settings, "cpu")
    monkeypatch.setattr(torch_trainer, "uses_graphs", lambda _: True)
    replayed = TorchTrainer(checkpoint, data, settings, "cpu")
    random = np.random.default_rng(0)
    for _ in range(settings.epochs):
        schedule = draw_schedule(random, data, settings)
        assert replayed.run_epoch(schedule) == pytest.approx(plain.run_epoch(schedule), rel=1e-5)
    assert 1 < len(captured) < 5  # for nine steps
    assert not caplog.messages
    np.testing.assert_allclose(replayed.weights, plain.weights, atol=1e-5)


def test_replayed_steps_train_the_joint_model_as_plain_ones_do(monkeypatch, caplog):
    captured = mock_graphs.install(monkeypatch)
    plain = joint_backend(JOINT, "cpu")
    monkeypatch.setattr(torch_backend, "uses_graphs", lambda _: True)
    replayed = joint_backend(JOINT, "cpu")
    data, order = random_segments(), np.stack([np.arange(23), np.arange(23)[::-1]])
    assert replayed.run_epoch(data, order) == pytest.approx(plain.run_epoch(data, order), rel=1e-5)
    assert 1 < len(captured) < 5  # for eight steps
    assert not caplog.messages
    for name, expected in plain.weights.items():
        np.testing.assert_allclose(replayed.weights[name], expected, atol=1e-5, err_msg=name)


class Reading(Gru):
    is_capturable = False

    def forward(self, vectors, lengths):
        return super().forward(vectors[:, : int(lengths.max())], lengths)


@NEEDS_CUDA
@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("encoder", [*ENCODERS, "reading"])
def test_cuda_trains_each_encoder_as_the_cpu_does(encoder, recipe, monkeypatch, caplog):
    monkeypatch.setattr("dlstm.siamese.network.encoder_class", {**ENCODERS, "reading": Reading}.get)
    data, settings, checkpoint = (
        random_data(1, pairs=23),
        RECIPES[recipe],
        start([1], encoder=encoder.replace("reading", "gru")),
    )
    checkpoint = replace(checkpoint, encoder=encoder)
    cpu, cuda = (TorchTrainer(checkpoint, data, settings, device) for device in ("cpu", "cuda"))
    random = np.random.default_rng(0)
    for _ in range(settings.epochs):
        schedule = draw_schedule(random, data, settings)
        assert cuda.run_epoch(schedule) == pytest.approx(cpu.run_epoch(schedule), rel=1e-4)
    assert "plain steps" not in caplog.text
    assert np.abs(cpu.weights - checkpoint.weights[0]).max() > 1e-3
    np.testing.assert_allclose(cuda.weights, cpu.weights, atol=2e-5)


def test_the_cross_encoder_makes_the_check_too(tiny_encoder, monkeypatch):
    monkeypatch.setattr(gpu, "TOLERANCE", -1)
    model = CrossEncoder(tiny_encoder, "cpu")
    monkeypatch.setattr(type(model.model), "device", "cpu:0")
    with pytest.raises(DlstmError, match="does not compute what the CPU does"):
        model.fit(PAIRS, (1, 5), CrossEncoderSettings())


@NEEDS_CUDA
def test_cuda_trains_the_cross_encoder_as_the_cpu_does(tiny_encoder):
    models = [CrossEncoder(tiny_encoder, device) for device in ("cpu", "cuda")]
    for model in models:
        model.fit(PAIRS, (1, 5), CrossEncoderSettings(epochs=3, frozen_layers=0))
    expected, found = (model.predict(PAIRS, (1, 5))[0] for model in models)
    assert np.abs(expected - 3).min() > 0.01  # where it starts
    np.testing.assert_allclose(found, expected, atol=1e-3)


@NEEDS_CUDA
def test_cuda_checks_and_fine_tunes_a_transformer_that_the_cpu_can_use(tiny_encoder, caplog):
    words = {text: text.split() for text in distinct_sentences(PAIRS)}
    parses = {
        text: Sentence(own, own, own, [1, *[ROOT] * (len(own) - 1)], ["nsubj"] * len(own))
        for text, own in words.items()
    }
    settings = FineTuningSettings(epochs=50, learning_rate=2e-3)
    with caplog.at_level(logging.INFO, "dlstm"):
        model = fit_masked(tiny_encoder, 0.5, 1, PAIRS, parses, (1, 5), settings, "cuda")
    assert "cuda agrees with the CPU" in caplog.text
    found = model.verdicts(PAIRS, parses).relatedness
    assert np.corrcoef(found, gold_scores(PAIRS))[0, 1] > 0.8
    np.testing.assert_allclose(found, model.to("cpu").verdicts(PAIRS, parses).relatedness, atol=1e-4)


@pytest.mark.parametrize("sound", [0, 1])
@pytest.mark.parametrize("fault", mock_graphs.FAULTS)
@pytest.mark.parametrize("name", ["gru", "joint"])
def test_after_a_faulty_graph_a_trainer_says_so_and_trains_as_plain_steps_do(
    name, fault, sound, monkeypatch, caplog
):
    plain = one_epoch(name, "cpu", 4)
    expected = [plain() for _ in range(4)]  # each loss but the first shows the weights and the moments so far
    captured = mock_graphs.install(monkeypatch, fault, sound)
    for module in (torch_trainer, torch_backend):
        monkeypatch.setattr(module, "uses_graphs", lambda _: True)
    epoch = one_epoch(name, "cpu", 4)
    found = [epoch() for _ in range(3)]
    captured.clear()
    assert [*found, epoch()] == pytest.approx(expected, rel=1e-5)
    assert not captured
    (warning,) = caplog.messages
    assert "goes on with plain steps" in warning


def test_a_step_that_cannot_be_captured_runs_once_for_each_batch_and_its_own_errors_stay(monkeypatch, caplog):
    mock_graphs.install(monkeypatch)
    weight, total = torch.ones(1, requires_grad=True), torch.zeros(())
    graphs = gpu.Graphs(torch.optim.SGD([weight], lr=0.1), total)

    def step(rows):
        total.add_(rows.sum())
        total.add_(1 / rows.sum().item())

    for value in (1.0, 2.0, 4.0):
        graphs.run(step, torch.full((1,), value))
    assert total == 7 + 1.75
    assert "could not be captured (a capture cannot read a value)" in caplog.text
    with pytest.raises(ZeroDivisionError):
        graphs.run(step, torch.zeros(1))


def test_a_device_that_offers_no_graphs_trains_with_plain_steps(monkeypatch, caplog):
    expected = one_epoch("joint", "cpu", 4)()
    mock_graphs.install(monkeypatch)
    monkeypatch.setattr(torch.cuda, "graph_pool_handle", Mock(side_effect=RuntimeError("not supported")))
    monkeypatch.setattr(torch_backend, "uses_graphs", lambda _: True)
    assert one_epoch("joint", "cpu", 4)() == expected
    assert "not supported" in caplog.text


def test_graphs_can_be_turned_off(monkeypatch):
    monkeypatch.delenv("DLSTM_CUDA_GRAPHS", raising=False)
    assert (gpu.uses_graphs("cuda"), gpu.uses_graphs("cpu")) == (True, False)
    monkeypatch.setenv("DLSTM_CUDA_GRAPHS", "0")
    assert not gpu.uses_graphs("cuda")
    monkeypatch.setenv("DLSTM_CUDA_GRAPHS", "no")
    with pytest.raises(DlstmError, match="Set it to 0"):
        gpu.uses_graphs("cuda")


def test_an_old_driver_is_named_with_its_remedy(monkeypatch, caplog):
    problem = "The NVIDIA driver on your system is too old (found version 12040)."
    monkeypatch.setattr(torch, "ones", Mock(side_effect=RuntimeError(problem)))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    assert choose_device("auto") == "cpu"
    assert "DLSTM_TORCH=cu126" in caplog.text
    with pytest.raises(DlstmError, match="driver 580"):
        choose_device("cuda")

"""Time one epoch of each kernel and of torch, on one thread.

The D-LSTM trains on SICK. Its baseline is the faster of padded and packed `torch.nn.LSTM` code, with
the same batches, loss, clipping and optimiser; its batches are padded before the clock starts. The
joint model trains three seeds on the 2016 images set. Its baseline is the batched torch module.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from harness import fetched, median_seconds, run_benchmark, sick_pairs
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from dlstm.alignment.joint.data import Segments
from dlstm.alignment.joint.model import JointModel
from dlstm.alignment.joint.torch_backend import TorchBackend
from dlstm.alignment.settings import JointSettings
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.dataset import Dataset, draw_schedule, encode_pairs
from dlstm.siamese.kernel import KernelTrainer
from dlstm.siamese.network import Network, SentenceTensors, pool, similarity
from dlstm.siamese.settings import NetworkSettings, TrainingSettings
from dlstm.siamese.torch_trainer import make_optimizer
from dlstm.support.arrays import Array
from dlstm.text.chunked import bare
from dlstm.text.pairs import SICK_RANGE, distinct_sentences
from dlstm.text.parsers import load_parser
from dlstm.text.settings import ParserSettings, VectorSettings
from dlstm.text.vectors import WordVectors, load_vectors
from dlstm.text.wa import file_stem, read_ists

ALPHA = 0.5
JOINT_SET = "2016-images"
SETTINGS = TrainingSettings(epochs=1)


def training_set() -> Dataset:
    pairs = sick_pairs("train")
    parses = load_parser(ParserSettings()).parse(distinct_sentences(pairs), tagged=False)
    vectors = load_vectors(VectorSettings(), {word for parse in parses.values() for word in parse.tokens})
    return encode_pairs(pairs, parses, vectors, SICK_RANGE)


def torch_epoch(start: Checkpoint, data: Dataset, order: Array, packed: bool) -> Callable[[], object]:
    model = Network(start)
    lstm = model.get_submodule("encoder.layer")
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer = make_optimizer(parameters, SETTINGS)
    sentences, lengths = (
        SentenceTensors.of(data.sentences, "cpu", with_syntax=False),
        np.diff(data.sentences.starts),
    )
    table, batches = sentences.vectors, []
    for batch in np.split(order, range(SETTINGS.batch_size, len(order), SETTINGS.batch_size)):
        chosen = data.pairs[batch].ravel()
        padded = sentences.padded(torch.from_numpy(chosen), int(lengths[chosen].max()))
        batches.append((padded.words, padded.mask, padded.lengths, torch.from_numpy(data.targets[batch])))

    def run() -> None:
        for words, mask, lengths, targets in batches:
            vectors = torch.nn.functional.embedding(words, table)
            if packed:
                states, (last, _) = lstm(
                    pack_padded_sequence(vectors, lengths, batch_first=True, enforce_sorted=False)
                )
                encoded = pool(pad_packed_sequence(states, batch_first=True)[0], last[0], mask, ALPHA)
            else:
                encoded = model(vectors, mask, lengths)
            optimizer.zero_grad()
            torch.nn.functional.mse_loss(similarity(encoded[0::2], encoded[1::2]), targets).backward()
            torch.nn.utils.clip_grad_norm_(parameters, SETTINGS.clip_norm)
            optimizer.step()

    return run


def joint_epochs() -> dict[str, Callable[[], object]]:
    with fetched("ists", file_stem(JOINT_SET, "train")) as folder:
        pairs = read_ists(folder, JOINT_SET, "train")
    words = {bare(word) for pair in pairs for tokens in pair.tokens for word in tokens}
    vectors = WordVectors.of(load_vectors(VectorSettings(length=None), words))
    data, seeds = Segments.build(pairs, vectors), [1, 2, 3]
    order = np.stack(
        [np.random.default_rng(seed).permutation(np.flatnonzero(data.labels >= 0)) for seed in seeds]
    )
    model = JointModel("lstm", vectors.dimension, JointSettings(), seeds)
    backends = {
        "joint_kernel": model.backend,
        "joint_torch": TorchBackend(model.cell, model.weights, model.settings, "cpu"),
    }
    return {name: partial(backend.run_epoch, data, order) for name, backend in backends.items()}


def measure(repeats: int) -> dict[str, float]:
    data = training_set()
    start = Checkpoint.initial("lstm", data.sentences.vectors.shape[1], NetworkSettings(), ALPHA, [1])
    schedule = draw_schedule(np.random.default_rng(1), data, SETTINGS)
    epochs: dict[str, Callable[[], object]] = {
        "kernel": partial(KernelTrainer(start, data, SETTINGS).run_epoch, schedule),
        "torch_padded": torch_epoch(start, data, schedule.order, packed=False),
        "torch_packed": torch_epoch(start, data, schedule.order, packed=True),
    }
    seconds = median_seconds(epochs | joint_epochs(), repeats)
    baseline = min(seconds["torch_padded_seconds"], seconds["torch_packed_seconds"])
    return {
        "speedup": baseline / seconds["kernel_seconds"],
        "joint_speedup": seconds["joint_torch_seconds"] / seconds["joint_kernel_seconds"],
        **seconds,
    }


if __name__ == "__main__":
    run_benchmark(measure, __doc__, repeats=5)

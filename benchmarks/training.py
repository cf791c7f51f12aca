"""Time one SICK epoch of the fused kernel and of torch.nn.LSTM, on one thread.

Both get the same batches, loss, clipping and optimiser. The baseline is the faster of padded and
packed torch code; its batches are padded before the clock starts.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from harness import median_seconds, run_benchmark, sick_pairs
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from dlstm.corpora.pairs import distinct_sentences
from dlstm.corpora.semeval import SICK_RANGE
from dlstm.relatedness.checkpoint import initial_weights
from dlstm.relatedness.dataset import Dataset, draw_schedule, encode_pairs
from dlstm.relatedness.encoders import DLSTM, pad, pool, similarity
from dlstm.relatedness.kernel_trainer import KernelTrainer
from dlstm.relatedness.torch_trainer import TorchTrainer, make_optimizer
from dlstm.support.arrays import Array
from dlstm.support.params import NetworkSettings, ParserSettings, TrainingSettings, VectorSettings
from dlstm.text.parsers import load_parser
from dlstm.text.vectors import load_vectors

ALPHA = 0.5
SETTINGS = TrainingSettings(epochs=1)


def training_set() -> Dataset:
    pairs = sick_pairs("train")
    parses = load_parser(ParserSettings()).parse(distinct_sentences(pairs), tagged=False)
    vectors = load_vectors(VectorSettings(), {word for parse in parses.values() for word in parse.tokens})
    return encode_pairs(pairs, parses, vectors, SICK_RANGE)


def torch_epoch(weights: Array, data: Dataset, order: Array, packed: bool) -> Callable[[], object]:
    model = DLSTM(weights, ALPHA)
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer = make_optimizer(parameters, SETTINGS)
    table = torch.from_numpy(data.sentences.vectors)
    batches = [
        [
            torch.from_numpy(part)
            for part in (*pad(data.sentences, data.pairs[batch].ravel()), data.targets[batch])
        ]
        for batch in np.split(order, range(SETTINGS.batch_size, len(order), SETTINGS.batch_size))
    ]

    def run() -> None:
        for words, mask, lengths, targets in batches:
            vectors = torch.nn.functional.embedding(words, table)
            if packed:
                states, _ = model.lstm(
                    pack_padded_sequence(vectors, lengths, batch_first=True, enforce_sorted=False)
                )
                encoded = pool(pad_packed_sequence(states, batch_first=True)[0], mask, lengths, ALPHA)
            else:
                encoded = model(vectors, mask, lengths)
            optimizer.zero_grad()
            torch.nn.functional.mse_loss(similarity(encoded[0::2], encoded[1::2]), targets).backward()
            torch.nn.utils.clip_grad_norm_(parameters, SETTINGS.clip_norm)
            optimizer.step()

    return run


def measure(repeats: int) -> dict[str, float]:
    data = training_set()
    weights = initial_weights(data.sentences.vectors.shape[1], NetworkSettings(), [1])
    schedule = draw_schedule(np.random.default_rng(1), data, SETTINGS)
    epochs: dict[str, Callable[[], object]] = {
        "kernel": partial(KernelTrainer(weights, ALPHA, data, SETTINGS).run_epoch, [schedule]),
        "torch_padded": torch_epoch(weights[0], data, schedule.order, packed=False),
        "torch_packed": torch_epoch(weights[0], data, schedule.order, packed=True),
    }
    if torch.cuda.is_available():
        trainer = TorchTrainer(weights.repeat(3, axis=0), ALPHA, data, SETTINGS, "cuda")
        epochs["cuda_3_seeds"] = partial(trainer.run_epoch, [schedule] * 3)
    seconds = median_seconds(epochs, repeats)
    baseline = min(seconds["torch_padded_seconds"], seconds["torch_packed_seconds"])
    return {"speedup": baseline / seconds["kernel_seconds"], **seconds}


if __name__ == "__main__":
    run_benchmark(measure, __doc__, repeats=5)

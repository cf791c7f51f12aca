"""Compare training on a GPU with one CPU thread, on the data of a finished `./run`.

It times an epoch of each model, and counts the operations that torch starts in a step and its waits for a
GPU in an epoch. Without a GPU it gives the CPU's side alone. The D-LSTM trains one seed on SICK, and the
joint model three on the 2016 images set.
"""

import contextlib
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from harness import PROJECT, median_seconds, run_benchmark
from torch.utils._python_dispatch import TorchDispatchMode

from dlstm.alignment.joint.data import NOT_LEARNT, Segments
from dlstm.alignment.joint.model import JointModel
from dlstm.corpora.chunked import read_chunked
from dlstm.relatedness.checkpoint import Checkpoint
from dlstm.relatedness.dataset import Dataset, draw_schedule
from dlstm.relatedness.encoders import ENCODERS
from dlstm.relatedness.kernel import KernelTrainer
from dlstm.relatedness.torch_trainer import TorchTrainer
from dlstm.support import paths
from dlstm.support.params import JointSettings, NetworkSettings, TrainingSettings
from dlstm.text.word_vectors import WordVectors

KERNEL = "kernel"  # the other backends are torch's devices


class Epoch(NamedTuple):
    run: Callable[[], object]
    steps: int


class Operations(TorchDispatchMode):
    count = 0

    def __torch_dispatch__(self, operation: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        self.count += 1
        return operation(*args, **kwargs or {})


def dlstm_epoch(encoder: str, backend: str) -> Epoch:
    data, settings = Dataset.load(paths.encoded("train")), TrainingSettings(epochs=1)
    start = Checkpoint.initial(encoder, data.sentences.vectors.shape[1], NetworkSettings(), 0.5, [1])
    trainer = (
        KernelTrainer(start, data, settings)
        if backend == KERNEL
        else TorchTrainer(start, data, settings, backend)
    )
    schedule = draw_schedule(np.random.default_rng(1), data, settings)
    return Epoch(partial(trainer.run_epoch, schedule), len(schedule.shifts))


def joint_epoch(backend: str) -> Epoch:
    vectors, seeds, settings = WordVectors.load(paths.JOINT_VECTORS), [1, 2, 3], JointSettings()
    data = Segments.build(read_chunked(paths.ists_pairs("train", "2016-images")), vectors)
    links = np.flatnonzero(data.labels != NOT_LEARNT)
    order = np.stack([np.random.default_rng(seed).permutation(links) for seed in seeds])
    device = "cpu" if backend == KERNEL else backend
    model = JointModel("lstm", vectors.dimension, settings, seeds, device, compiles=backend == KERNEL)
    return Epoch(partial(model.backend.run_epoch, data, order), -(-len(links) // settings.batch_size))


def waits(epoch: Epoch) -> int:
    torch.cuda.set_sync_debug_mode("warn")
    with warnings.catch_warnings(record=True, action="always") as caught:
        epoch.run()
    torch.cuda.set_sync_debug_mode("default")
    return len(caught)


def measure(repeats: int) -> dict[str, float]:
    epochs: dict[str, Epoch] = {}
    with contextlib.chdir(PROJECT):
        for device in ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]:
            epochs |= {f"{encoder}_{device}": dlstm_epoch(encoder, device) for encoder in ENCODERS}
            epochs[f"joint_{device}"] = joint_epoch(device)
        kernels = {"lstm_kernel": dlstm_epoch("lstm", KERNEL), "joint_kernel": joint_epoch(KERNEL)}
    figures = median_seconds({name: epoch.run for name, epoch in (kernels | epochs).items()}, repeats)
    for name, epoch in epochs.items():
        with Operations() as operations:
            epoch.run()
        figures[f"{name}_operations_per_step"] = operations.count / epoch.steps
        if name.endswith("cuda"):
            figures[f"{name}_waits_per_epoch"] = waits(epoch)
    return figures


if __name__ == "__main__":
    run_benchmark(measure, __doc__, repeats=5)

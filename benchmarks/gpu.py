"""Check the CUDA path against the CPU, and time both, on generated data of the real sizes.

It needs only torch and transformers, and neither a network nor an installed dlstm. It fails without a GPU.
"""

import argparse
import logging
import os
import re
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "src"))

import numpy as np
import torch
import transformers
import yaml

from dlstm.alignment.joint.data import LABELS as RELATIONS
from dlstm.alignment.joint.data import Cell, Segments, initial_weights, stacked
from dlstm.alignment.joint.torch_backend import TorchBackend
from dlstm.lab.training.cross_encoder import CrossEncoder
from dlstm.lab.training.transformer import fit_masked
from dlstm.learning.gpu import GRAPHS_VARIABLE
from dlstm.pretrained.loading import save_encoder
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.dataset import draw_schedule, encode_pairs
from dlstm.siamese.encoders import encoder_names
from dlstm.siamese.torch_trainer import TorchTrainer
from dlstm.support.device import choose_device
from dlstm.support.errors import DlstmError
from dlstm.text.pairs import LABELS, SICK_RANGE, Pair, distinct_sentences
from dlstm.text.sentence import ROOT, Sentence

# About those of SICK's training set, of the 2016 images set, and of the two default transformers.
PAIRS, LINKS, WORDS, DIMENSION, ENCODER_SIZE, NLI_SIZE, LAYERS = 4500, 1900, 2300, 300, 384, 768, 6
TRANSFORMER_SHARE = 0.1  # of the pairs: a whole epoch takes the CPU minutes
LOSS_TOLERANCE = 0.02  # relative, after two epochs, over which rounding grows

Epoch = Callable[[], float | None]  # it trains, and gives the mean loss if it knows that


def read_settings(value: Any) -> Any:
    """Sections as objects, without pydantic. PyYAML reads 1e-6 as text."""
    if isinstance(value, dict):
        return SimpleNamespace(**{key: read_settings(inner) for key, inner in value.items()})
    return float(value) if isinstance(value, str) and re.fullmatch(r"\d+e-\d+", value) else value


PARAMS = read_settings(yaml.safe_load((Path(__file__).resolve().parents[1] / "params.yaml").read_bytes()))


class Trial:
    """The generated data, and for each model a function that prepares its training on a device."""

    def __init__(self, share: float, folder: Path) -> None:
        self._random, self._folder, self._links = (
            np.random.default_rng(0),
            folder,
            max(int(LINKS * share), 50),
        )
        self._words = [f"w{number}" for number in range(WORDS)]
        self._table = self._random.normal(0, DIMENSION**-0.5, (WORDS, DIMENSION)).astype(np.float32)
        self._pairs = [self._pair(number) for number in range(max(int(PAIRS * share), 50))]
        self._few = self._pairs[: int(len(self._pairs) * TRANSFORMER_SHARE)]
        self._parses = {text: _parse(text.split()) for text in distinct_sentences(self._pairs)}

    def models(self) -> dict[str, Callable[[str], Epoch]]:
        return {
            **{f"D-LSTM, {name}": partial(self._siamese, name) for name in encoder_names()},
            "joint model, lstm": partial(self._joint, "lstm"),
            "joint model, rnn": partial(self._joint, "rnn"),
            "transformer": self._transformer,
            "cross-encoder": self._cross_encoder,
        }

    def _pair(self, number: int) -> Pair:
        """The more words the two share, the higher their score."""
        first = self._random.choice(self._words, 3 + self._random.poisson(6.6))
        kept = self._random.random(len(first)) < self._random.random()
        second = np.where(kept, first, self._random.choice(self._words, len(first)))
        return Pair(
            str(number), " ".join(first), " ".join(second), 1 + 4 * kept.mean(), LABELS[number % len(LABELS)]
        )

    def _siamese(self, encoder: str, device: str) -> Epoch:
        data = encode_pairs(
            self._pairs, self._parses, dict(zip(self._words, self._table, strict=True)), SICK_RANGE
        )
        start = Checkpoint.initial(encoder, DIMENSION, PARAMS.initialize, 0.5, [1])
        trainer, random = TorchTrainer(start, data, PARAMS.train, device), np.random.default_rng(1)
        return lambda: trainer.run_epoch(draw_schedule(random, data, PARAMS.train))

    def _joint(self, cell: Cell, device: str) -> Epoch:
        random, links = np.random.default_rng(1), self._links
        data = Segments(
            table=self._table,
            words=random.integers(WORDS, size=(links, 2, 12)),
            lengths=random.geometric(0.4, (links, 2)).clip(max=12),
            labels=random.integers(len(RELATIONS), size=links),
            scores=random.integers(1, 6, links).astype(np.float32),
            owners=np.arange(links),
        )
        weights = stacked([initial_weights(cell, DIMENSION, PARAMS.joint, seed) for seed in PARAMS.seeds])
        backend = TorchBackend(cell, weights, PARAMS.joint, device)
        return lambda: backend.run_epoch(data, np.stack([random.permutation(links) for _ in PARAMS.seeds]))

    def _transformer(self, device: str) -> Epoch:
        folder, settings = self._random_encoder(ENCODER_SIZE), PARAMS.transformer.training
        settings.epochs = 1

        def epoch() -> None:
            fit_masked(folder, 0.5, 1, self._few, self._parses, SICK_RANGE, settings, device)

        return epoch

    def _cross_encoder(self, device: str) -> Epoch:
        model = CrossEncoder(self._random_encoder(NLI_SIZE), device)
        return lambda: model.fit(self._few, SICK_RANGE, PARAMS.cross_encoder)

    def _random_encoder(self, size: int) -> Path:
        if not (folder := self._folder / str(size)).exists():
            pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *self._words]
            tokenizer = transformers.BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)})
            config = transformers.BertConfig(
                hidden_size=size,
                intermediate_size=4 * size,
                num_hidden_layers=LAYERS,
                id2label=dict(enumerate(LABELS)),
            )
            save_encoder(folder, tokenizer, transformers.BertForSequenceClassification(config))
        return folder


def _parse(words: list[str]) -> Sentence:
    rest = len(words) - 2
    return Sentence(words, words, words, [1, ROOT, *[1] * rest], ["nsubj", "root", *["obl"] * rest])


def second_epoch(epoch: Epoch) -> tuple[float, float | None]:
    """Its seconds and its loss. The first epoch captures the graphs, and checks them."""
    epoch()
    start = time.perf_counter()
    loss = epoch()
    return time.perf_counter() - start, loss


def check(device: str, share: float) -> None:
    """Each trainer also checks its first batch against the CPU, and warns if it has to give up its graphs."""
    print(f"{'Seconds for an epoch':24}{'CPU':>10}{'no graphs':>12}{'graphs':>10}")
    with tempfile.TemporaryDirectory() as folder:
        for name, prepare in Trial(share, Path(folder)).models().items():
            cpu, expected = second_epoch(prepare("cpu"))
            seconds = []
            for graphs in "01" if expected else "0":  # the transformers are never captured
                os.environ[GRAPHS_VARIABLE] = graphs
                taken, loss = second_epoch(prepare(device))
                seconds.append(f"{taken:>{12 - 2 * int(graphs)}.2f}")
                if expected and not abs((loss or 0) / expected - 1) < LOSS_TOLERANCE:
                    raise DlstmError(
                        f"{name}: the loss is {loss} with {GRAPHS_VARIABLE}={graphs}, and {expected} on the CPU."
                    )
            print(f"{name:24}{cpu:>10.2f}{''.join(seconds)}", flush=True)
    print(f"{device} agrees with the CPU. The transformers ran on {TRANSFORMER_SHARE:.0%} of the pairs.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda", help="cpu:0 rehearses the command without a GPU")
    parser.add_argument("--share", type=float, default=1.0, help="of the real number of pairs")
    options = parser.parse_args()
    logging.basicConfig()
    torch.set_num_threads(1)
    try:
        if options.device in ("auto", "cpu"):
            raise DlstmError("Name the device to compare with the CPU, such as cuda.")
        check(choose_device(options.device), options.share)
    except DlstmError as error:
        sys.exit(f"The CUDA path is NOT verified. {error}")

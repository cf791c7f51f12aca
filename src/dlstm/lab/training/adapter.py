"""Fine-tune an encoder through low-rank updates of its matrices (Hu et al. 2022), which are small enough to ship.

The encoder learns under a simple stand-in for the network: the sentences' cosine, and how well their pieces match.
"""

import functools
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from dlstm.lab.training.fine_tuning import Recipe, fine_tune
from dlstm.lab.training.networks import WARMUP
from dlstm.lab.training.settings import WordwiseSettings
from dlstm.learning.gpu import send
from dlstm.models.wordwise.reading import Reader
from dlstm.pretrained.loading import load_encoder
from dlstm.support.arrays import Array
from dlstm.text.batches import like_lengths
from dlstm.text.pairs import Pair, targets_of

HEAD_LEARNING_RATE = 5e-3


class Adapted(nn.Module):
    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(torch.randn(rank, base.in_features) * base.in_features**-0.5)
        self.up = nn.Parameter(torch.zeros(base.out_features, rank))

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.add(self.base(inputs), inputs @ self.down.T @ self.up.T)


class Matcher(nn.Module):
    def __init__(self, dimension: int, layers: int) -> None:
        super().__init__()
        self.importance, self.score = nn.Linear(dimension, 1), nn.Linear(layers + 1, 1)
        with torch.no_grad():  # at first, the mean of the cosine and of the last layer's match
            self.importance.weight.zero_()
            self.score.weight.copy_(torch.tensor([[*[0.0] * (layers - 1), 0.6, 0.6]]))
            self.score.bias.fill_(-0.25)

    def forward(self, states: Tensor, is_piece: Tensor) -> Tensor:
        """(pairs,), from (2, pairs, layers, pieces, dimension) and (2, pairs, pieces)."""
        first, second = nn.functional.normalize(states, dim=-1)
        is_cell = is_piece[0][:, None, :, None] & is_piece[1][:, None, None]
        cosines = (first @ second.transpose(-1, -2)).masked_fill(~is_cell, -1)
        importance = self.importance(states[:, :, -1])[..., 0].masked_fill(~is_piece, -torch.inf).softmax(-1)
        matches = (torch.stack([cosines.amax(3), cosines.amax(2)]) * importance[:, :, None]).sum(3).mean(0)
        one, two = (states[:, :, -1] * is_piece[..., None]).sum(2)
        inputs = torch.column_stack([matches, torch.cosine_similarity(one, two)])
        return torch.squeeze(self.score(inputs), 1)


def fit_adapter(
    folder: Path, reader: Reader, pairs: Sequence[Pair], settings: WordwiseSettings, device: str
) -> dict[str, Array]:
    """By the names that `Runtime` takes. Of a sentence that needs several windows, it learns from the first."""
    tuning = settings.adapter
    if not tuning.rank:
        return {}
    torch.manual_seed(settings.seed)
    encoder = load_encoder(folder)[1].eval().requires_grad_(False)  # dropout harms a regression on cosines
    del encoder.encoder.layer[max(settings.layers) :]
    for name, module in list(encoder.encoder.named_modules(prefix="encoder")):
        if isinstance(module, nn.Linear):
            encoder.set_submodule(name, Adapted(module, tuning.rank))
    matcher = Matcher(encoder.config.hidden_size, len(settings.layers))
    pieces = [
        [reader.encoder.marked(reader.split(text)[1])[0] for text in (pair.first, pair.second)]
        for pair in pairs
    ]
    lengths = np.array([list(map(len, pair)) for pair in pieces])

    def outputs(batch: Array, device: str, _: bool) -> tuple[Tensor, None]:
        is_piece = np.arange(lengths[batch].max()) < lengths[batch].T[..., None]
        ids = np.zeros(is_piece.shape, int)
        ids[is_piece] = [piece for side in (0, 1) for index in batch for piece in pieces[index][side]]
        mask = send(is_piece, device)
        found = encoder(send(ids, device).flatten(0, 1), mask.flatten(0, 1), output_hidden_states=True)
        states = torch.stack([found.hidden_states[layer] for layer in settings.layers], 1)
        return matcher(states.unflatten(0, (2, -1)), mask), None

    random = np.random.default_rng(settings.seed)
    recipe = Recipe(tuning.epochs, tuning.batch_size, tuning.learning_rate, HEAD_LEARNING_RATE, WARMUP, 0)
    gold = targets_of(pairs), np.zeros(len(pairs), int)
    draw = functools.partial(like_lengths, lengths.max(1), tuning.batch_size, random)
    fine_tune(encoder, matcher, outputs, gold, draw, recipe, device)
    return {
        f"{name}.weight.{part}": getattr(module, part).detach().cpu().numpy().astype(np.float16)
        for name, module in encoder.named_modules()
        if isinstance(module, Adapted)
        for part in ("up", "down")
    }

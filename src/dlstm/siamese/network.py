"""The Siamese network in torch, around any encoder: the reference for the kernel."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from dlstm.siamese.checkpoint import LSTM, Checkpoint
from dlstm.siamese.dataset import Sentences
from dlstm.siamese.encoders import Encoder, encoder_class
from dlstm.siamese.encoders.lstm import Lstm
from dlstm.support.arrays import Array, batches_by_length

BATCH_TOKENS = 2048


class Batch(NamedTuple):
    """Each field but `lengths` is (sentences, time), padded at the end."""

    words: Tensor
    mask: Tensor
    lengths: Tensor
    syntax: tuple[Tensor, ...]  # the heads and the labels, for an encoder that reads them


class SentenceTensors(NamedTuple):
    """`Sentences` on a device, which then pads its own batches."""

    vectors: Tensor
    words: Tensor
    mask: Tensor
    starts: Tensor
    syntax: tuple[Tensor, ...]

    @classmethod
    def of(cls, sentences: Sentences, device: str | torch.device, with_syntax: bool) -> "SentenceTensors":
        vectors, words, mask, starts = (torch.as_tensor(part, device=device) for part in sentences[:4])
        syntax = [sentences.heads, sentences.labels] if with_syntax else []
        return cls(
            vectors,
            words.long(),
            mask,
            starts.long(),
            tuple(torch.as_tensor(part, device=device).long() for part in syntax),
        )

    def padded(self, chosen: Tensor, time: int) -> Batch:
        starts, steps = self.starts[chosen], torch.arange(time, device=chosen.device)
        lengths = self.starts[chosen + 1] - starts
        inside = steps < lengths[:, None]
        positions = (starts[:, None] + steps) * inside
        syntax = tuple(part[positions] * inside for part in self.syntax)
        return Batch(self.words[positions] * inside, self.mask[positions] & inside, lengths, syntax)


def pool(states: Tensor, basic: Tensor, mask: Tensor, alpha: float) -> Tensor:
    """Equations 8 and 9. An empty mask gives v_supp = 0."""
    supporting = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True).clamp(min=1)
    return basic + alpha * supporting


def similarity(first: Tensor, second: Tensor) -> Tensor:
    return torch.exp(-(first - second).abs().sum(-1))


class Network(nn.Module):
    """The first model of a checkpoint. `kind` is its encoder's class, where that is not one of the package."""

    def __init__(self, checkpoint: Checkpoint, kind: type[Encoder] | None = None) -> None:
        super().__init__()
        self.alpha, self.input_scale = checkpoint.alpha, checkpoint.input_scale
        # The LSTM by name, so that it is in the key of whatever scores with it in torch.
        kind = kind or (Lstm if checkpoint.encoder == LSTM else encoder_class(checkpoint.encoder))
        self.encoder = kind(checkpoint.input_size, checkpoint.hidden_size, **checkpoint.options)
        self.encoder.load_array(checkpoint.weights[0])

    def forward(
        self, vectors: Tensor, mask: Tensor, lengths: Tensor, syntax: Sequence[Tensor] = ()
    ) -> Tensor:
        """(sentences, time, input) to (sentences, dimension)."""
        states, basic = self.encoder(
            vectors if self.input_scale == 1 else vectors * self.input_scale, lengths, *syntax
        )
        return pool(states, basic, mask, self.alpha)

    @torch.inference_mode()
    def encode(self, sentences: Sentences) -> Array:
        weight, sizes = next(self.eval().parameters()), np.diff(sentences.starts)
        tensors = SentenceTensors.of(sentences, weight.device, self.encoder.reads_syntax)
        table, batches, encoded = tensors.vectors.to(weight), list(batches_by_length(sizes, BATCH_TOKENS)), []
        for chosen in batches:
            batch = tensors.padded(torch.as_tensor(chosen, device=weight.device), int(sizes[chosen[0]]))
            encoded.append(self(table[batch.words], batch.mask, batch.lengths, batch.syntax))
        return np.asarray(torch.cat(encoded).cpu().numpy()[np.concatenate(batches).argsort()])

"""The Siamese network in torch, around any encoder: the reference for the kernel."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from dlstm.siamese.checkpoint import LSTM, Checkpoint
from dlstm.siamese.dataset import Sentences
from dlstm.siamese.encoders import encoder_class
from dlstm.siamese.encoders.lstm import Lstm
from dlstm.support.arrays import Array, batches_by_length

BATCH_TOKENS = 2048


class SentenceTensors(NamedTuple):
    """`Sentences` on a device, which then pads its own batches."""

    vectors: Tensor
    words: Tensor
    mask: Tensor
    starts: Tensor

    @classmethod
    def of(cls, sentences: Sentences, device: str | torch.device) -> "SentenceTensors":
        vectors, words, mask, starts = (torch.as_tensor(part, device=device) for part in sentences)
        return cls(vectors, words.long(), mask, starts.long())

    def padded(self, chosen: Tensor, time: int) -> tuple[Tensor, Tensor, Tensor]:
        """Words and mask, both (sentences, time) and padded at the end, and the lengths."""
        starts, steps = self.starts[chosen], torch.arange(time, device=chosen.device)
        lengths = self.starts[chosen + 1] - starts
        inside = steps < lengths[:, None]
        positions = (starts[:, None] + steps) * inside
        return self.words[positions] * inside, self.mask[positions] & inside, lengths


def pool(states: Tensor, basic: Tensor, mask: Tensor, alpha: float) -> Tensor:
    """Equations 8 and 9. An empty mask gives v_supp = 0."""
    supporting = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True).clamp(min=1)
    return basic + alpha * supporting


def similarity(first: Tensor, second: Tensor) -> Tensor:
    return torch.exp(-(first - second).abs().sum(-1))


class Network(nn.Module):
    """The first model of a checkpoint."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        super().__init__()
        self.alpha, self.input_scale = checkpoint.alpha, checkpoint.input_scale
        # The LSTM by name, so that it is in the key of whatever scores with it in torch.
        kind = Lstm if checkpoint.encoder == LSTM else encoder_class(checkpoint.encoder)
        self.encoder = kind(checkpoint.input_size, checkpoint.hidden_size)
        self.encoder.load_array(checkpoint.weights[0])

    def forward(self, vectors: Tensor, mask: Tensor, lengths: Tensor) -> Tensor:
        """(sentences, time, input) to (sentences, dimension)."""
        states, basic = self.encoder(
            vectors if self.input_scale == 1 else vectors * self.input_scale, lengths
        )
        return pool(states, basic, mask, self.alpha)

    @torch.inference_mode()
    def encode(self, sentences: Sentences) -> Array:
        weight, sizes = next(self.eval().parameters()), np.diff(sentences.starts)
        tensors = SentenceTensors.of(sentences, weight.device)
        table, batches, encoded = tensors.vectors.to(weight), list(batches_by_length(sizes, BATCH_TOKENS)), []
        for chosen in batches:
            words, mask, lengths = tensors.padded(
                torch.as_tensor(chosen, device=weight.device), int(sizes[chosen[0]])
            )
            encoded.append(self(table[words], mask, lengths))
        return np.asarray(torch.cat(encoded).cpu().numpy()[np.concatenate(batches).argsort()])

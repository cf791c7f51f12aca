"""The Siamese network in torch, around any encoder: the reference for the kernel."""

import numpy as np
import torch
from torch import Tensor, nn

from dlstm.relatedness.checkpoint import Checkpoint
from dlstm.relatedness.dataset import Sentences
from dlstm.relatedness.encoders import encoder_class
from dlstm.support.arrays import Array, batches_by_length

BATCH_TOKENS = 2048


def pad(sentences: Sentences, chosen: Array) -> tuple[Array, Array, Array]:
    """Words and mask, both (sentences, time) and padded at the end, and the lengths."""
    starts = sentences.starts[chosen]
    lengths = sentences.starts[chosen + 1] - starts
    steps = np.arange(lengths.max())
    inside = steps < lengths[:, None]
    positions = (starts[:, None] + steps) * inside
    return (
        (sentences.words[positions] * inside).astype(np.int64),
        sentences.mask[positions] & inside,
        lengths.astype(np.int64),
    )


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
        self.encoder = encoder_class(checkpoint.encoder)(checkpoint.input_size, checkpoint.hidden_size)
        self.encoder.load_array(checkpoint.weights[0])

    def forward(self, vectors: Tensor, mask: Tensor, lengths: Tensor) -> Tensor:
        """(sentences, time, input) to (sentences, dimension)."""
        states, basic = self.encoder(
            vectors if self.input_scale == 1 else vectors * self.input_scale, lengths
        )
        return pool(states, basic, mask, self.alpha)

    @torch.inference_mode()
    def encode(self, sentences: Sentences) -> Array:
        table = torch.as_tensor(sentences.vectors).to(next(self.eval().parameters()))  # its type and device
        batches, encoded = list(batches_by_length(np.diff(sentences.starts), BATCH_TOKENS)), []
        for chosen in batches:
            words, mask, lengths = (
                torch.as_tensor(part, device=table.device) for part in pad(sentences, chosen)
            )
            encoded.append(self(table[words], mask, lengths))
        return np.asarray(torch.cat(encoded).cpu().numpy()[np.concatenate(batches).argsort()])

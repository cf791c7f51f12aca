"""The D-LSTM as a plain torch module: the reference for every faster path."""

import numpy as np
import torch
from torch import Tensor, nn

from dlstm.common.tensors import Array
from dlstm.relatedness.dataset import Sentences


def pad(sentences: Sentences, chosen: Array) -> tuple[Array, Array, Array]:
    """Words and mask, both (*chosen.shape, time) and padded at the end, and the lengths."""
    starts = sentences.starts[chosen]
    lengths = sentences.starts[chosen + 1] - starts
    steps = np.arange(lengths.max())
    inside = steps < lengths[..., None]
    positions = (starts[..., None] + steps) * inside
    return (
        (sentences.words[positions] * inside).astype(np.int64),
        sentences.mask[positions] & inside,
        lengths.astype(np.int64),
    )


def pool(states: Tensor, mask: Tensor, lengths: Tensor, alpha: float) -> Tensor:
    """Equations 8 and 9: (..., time, hidden) to (..., hidden). An empty mask gives v_supp = 0."""
    basic = torch.take_along_dim(states, (lengths - 1)[..., None, None], dim=-2).squeeze(-2)
    supporting = (states * mask[..., None]).sum(-2) / mask.sum(-1, keepdim=True).clamp(min=1)
    return basic + alpha * supporting


def similarity(first: Tensor, second: Tensor) -> Tensor:
    return torch.exp(-(first - second).abs().sum(-1))


class DLSTM(nn.Module):
    def __init__(self, weights: Array, alpha: float) -> None:
        super().__init__()
        hidden = weights.shape[1] // 4
        inputs = len(weights) - hidden - 1
        self.alpha = alpha
        self.lstm = nn.LSTM(inputs, hidden, batch_first=True)
        matrix = torch.tensor(weights)
        self.lstm.load_state_dict(
            {
                "weight_ih_l0": matrix[:inputs].T,
                "weight_hh_l0": matrix[inputs:-1].T,
                "bias_ih_l0": matrix[-1],
                "bias_hh_l0": torch.zeros(4 * hidden),
            }
        )
        self.lstm.get_parameter("bias_hh_l0").requires_grad_(False)  # the paper has one bias per gate

    def forward(self, vectors: Tensor, mask: Tensor, lengths: Tensor) -> Tensor:
        """(sentences, time, input) to (sentences, hidden)."""
        states, _ = self.lstm(vectors)
        return pool(states, mask, lengths, self.alpha)


class StackedDLSTM(nn.Module):
    """Independent D-LSTMs as one batched model, since one of them cannot fill a GPU."""

    def __init__(self, weights: Array, alpha: float) -> None:
        super().__init__()
        self.alpha = alpha
        self.weights = nn.Parameter(torch.tensor(weights))  # (models, input + hidden + 1, 4 · hidden)

    def forward(self, vectors: Tensor, mask: Tensor, lengths: Tensor) -> Tensor:
        """(models, sentences, time, input) to (models, sentences, hidden)."""
        models, sentences, time, inputs = vectors.shape
        hidden = self.weights.shape[2] // 4
        input_weights, recurrent_weights, bias = self.weights.split([inputs, hidden, 1], dim=1)
        projected = torch.baddbmm(bias, vectors.flatten(1, 2), input_weights).unflatten(1, (sentences, time))
        state = memory = vectors.new_zeros(models, sentences, hidden)
        states = []
        for step in projected.unbind(2):
            admit, forget, candidate, emit = torch.baddbmm(step, state, recurrent_weights).chunk(4, dim=-1)
            memory = admit.sigmoid() * candidate.tanh() + forget.sigmoid() * memory
            state = emit.sigmoid() * memory.tanh()
            states.append(state)
        return pool(torch.stack(states, dim=2), mask, lengths, self.alpha)

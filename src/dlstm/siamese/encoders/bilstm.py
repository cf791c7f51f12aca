"""An LSTM in each direction."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch
from torch import Tensor, nn

from dlstm.siamese.encoders import Encoder, initialize_gates, last_states

if TYPE_CHECKING:
    from dlstm.siamese.settings import NetworkSettings


class BiLstm(Encoder):
    """Each direction has `hidden_size` units, so a sentence's vector has twice as many."""

    is_capturable = True

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        # A bidirectional layer would read the padding first, or need packing, which waits for the GPU.
        self.forth, self.back = (nn.LSTM(input_size, hidden_size, batch_first=True) for _ in range(2))

    def forward(self, vectors: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        steps = torch.arange(vectors.shape[1], device=vectors.device)
        # It reverses each sentence's words, and leaves the padding last.
        mirror = ((lengths[:, None] - 1 - steps) % len(steps))[..., None]
        forth, _ = self.forth(vectors)
        back, _ = self.back(torch.take_along_dim(vectors, mirror, 1))
        states = torch.cat([forth, torch.take_along_dim(back, mirror, 1)], -1)
        return states, last_states(torch.cat([forth, back], -1), lengths)

    def initialize(self, settings: NetworkSettings) -> None:
        initialize_gates(self.forth, settings)
        initialize_gates(self.back, settings)

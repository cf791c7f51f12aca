"""A gated recurrent unit in place of the LSTM."""

from __future__ import annotations

from typing import TYPE_CHECKING

from torch import Tensor, nn

from dlstm.siamese.encoders import Encoder, initialize_gates, last_states

if TYPE_CHECKING:
    from dlstm.siamese.settings import NetworkSettings


class Gru(Encoder):
    is_capturable = True

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.layer = nn.GRU(input_size, hidden_size, batch_first=True)

    def forward(self, vectors: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        states, _ = self.layer(vectors)
        return states, last_states(states, lengths)

    def initialize(self, settings: NetworkSettings) -> None:
        initialize_gates(self.layer, settings)

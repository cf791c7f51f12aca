"""The paper's encoder."""

import torch
from torch import Tensor, nn

from dlstm.siamese.encoders import Encoder, last_states
from dlstm.support.arrays import Array


class Lstm(Encoder):
    """The paper's. On the CPU the kernel stands in for this class, so give a variant a name of its own."""

    is_capturable = True

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.layer = nn.LSTM(input_size, hidden_size, batch_first=True)
        self.layer.get_parameter("bias_hh_l0").requires_grad_(False).zero_()  # one bias per gate

    def forward(self, vectors: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        states, _ = self.layer(vectors)
        return states, last_states(states, lengths)

    def to_array(self) -> Array:
        inputs, recurrent, bias, _ = self.layer.state_dict().values()
        return torch.cat([inputs.T, recurrent.T, bias[None]]).cpu().numpy()

    def load_array(self, weights: Array) -> None:
        inputs, recurrent, (bias,) = torch.tensor(weights).split(
            [self.layer.input_size, self.layer.hidden_size, 1]
        )
        self.layer.load_state_dict(
            {"weight_ih_l0": inputs.T, "weight_hh_l0": recurrent.T, "bias_ih_l0": bias}, strict=False
        )

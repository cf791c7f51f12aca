"""The encoders that `encoder` in params.yaml can name. To add one, subclass `Encoder` and list it below."""

import numpy as np
import torch
from torch import Tensor, nn

from dlstm.support.arrays import Array
from dlstm.support.errors import DlstmError
from dlstm.support.params import NetworkSettings


class Encoder(nn.Module):
    """Reads word vectors. Subclasses are made as `Subclass(input_size, hidden_size)`."""

    # Whether `forward` never reads a tensor's values in Python, as `.item()`, `.cpu()` and packing do.
    # A GPU then runs each training step as one captured graph.
    is_capturable = False

    def forward(self, vectors: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Each word's state, (sentences, time, dimension), and the sentence's, (sentences, dimension).

        `vectors` is (sentences, time, input), padded at the end.
        """
        raise NotImplementedError

    def initialize(self, settings: NetworkSettings) -> None:
        """Called under a seed and without gradients. By default, torch's own initial weights stay."""

    def to_array(self) -> Array:
        return torch.cat([part.float().ravel() for part in self.state_dict().values()]).cpu().numpy()

    def load_array(self, weights: Array) -> None:
        state = self.state_dict()
        parts = torch.tensor(weights).split([own.numel() for own in state.values()])
        self.load_state_dict(
            {name: part.view_as(state[name]) for name, part in zip(state, parts, strict=True)}
        )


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


ENCODERS: dict[str, type[Encoder]] = {"lstm": Lstm, "gru": Gru, "bilstm": BiLstm}


def last_states(states: Tensor, lengths: Tensor) -> Tensor:
    return torch.take_along_dim(states, (lengths - 1)[:, None, None], dim=1).squeeze(1)


def initialize_gates(layer: nn.RNNBase, settings: NetworkSettings) -> None:
    """As the paper does. The gate that keeps the old state is the second, in an LSTM and in a GRU."""
    for name, parameter in layer.named_parameters():
        parameter.normal_(0, settings.init_std)
        if name.startswith("bias_ih"):
            parameter[layer.hidden_size : 2 * layer.hidden_size] = settings.forget_bias


def encoder_class(name: str) -> type[Encoder]:
    if name not in ENCODERS:
        raise DlstmError(
            f"There is no encoder {name!r}. Choose one of {', '.join(ENCODERS)}, or add its class to "
            "src/dlstm/relatedness/encoders.py."
        )
    return ENCODERS[name]


@torch.no_grad()
def initial_weights(name: str, input_size: int, settings: NetworkSettings, seed: int) -> Array:
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        encoder = encoder_class(name)(input_size, settings.hidden_size)
        encoder.initialize(settings)
    return np.asarray(encoder.to_array())

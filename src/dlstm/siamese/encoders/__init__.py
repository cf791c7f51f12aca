"""The encoders that `encoder` in params.yaml can name. Each is a file here with one subclass of `Encoder`."""

from __future__ import annotations

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torch import Tensor, nn

from dlstm.support.arrays import Array
from dlstm.support.errors import DlstmError
from dlstm.text.sentence import RELATIONS

if TYPE_CHECKING:
    from dlstm.siamese.settings import NetworkSettings

LABELS = len(RELATIONS)


class Encoder(nn.Module):
    """Reads word vectors. Subclasses are made as `Subclass(input_size, hidden_size, **settings)`.

    The settings are those under the encoder's name in `encoders` of params.yaml.
    """

    # Whether `forward` never reads a tensor's values in Python, as `.item()`, `.cpu()` and packing do.
    # A GPU then runs each training step as one captured graph.
    is_capturable = False
    reads_syntax = False

    # `forward(vectors, lengths)` gets (sentences, time, input), padded at the end. It gives each word's state,
    # (sentences, time, dimension), and the sentence's, (sentences, dimension). With `reads_syntax` it also gets
    # `heads` and `labels`, both (sentences, time): the place of each word's head, or -1 for the root, and the
    # number of its relation to that head, below LABELS.
    forward: Callable[..., tuple[Tensor, Tensor]]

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


def last_states(states: Tensor, lengths: Tensor) -> Tensor:
    return torch.take_along_dim(states, (lengths - 1)[:, None, None], dim=1).squeeze(1)


def initialize_gates(layer: nn.RNNBase, settings: NetworkSettings) -> None:
    """As the paper does. The gate that keeps the old state is the second, in an LSTM and in a GRU."""
    for name, parameter in layer.named_parameters():
        parameter.normal_(0, settings.init_std)
        if name.startswith("bias_ih"):
            parameter[layer.hidden_size : 2 * layer.hidden_size] = settings.forget_bias


def encoder_class(name: str) -> type[Encoder]:
    if name not in encoder_names():
        raise DlstmError(
            f"There is no encoder {name!r}. Choose one of {', '.join(encoder_names())}, or add a file of that name "
            "to src/dlstm/siamese/encoders."
        )
    return encoder_in(importlib.import_module(f"{__name__}.{name}"))


@torch.no_grad()
def initial_weights(
    name: str, input_size: int, settings: NetworkSettings, seed: int, options: Mapping[str, Any]
) -> Array:
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        encoder = encoder_class(name)(input_size, settings.hidden_size, **options)
        encoder.initialize(settings)
        weights = np.asarray(encoder.to_array())
        _refuse_if_it_reads_padding(encoder, name, input_size)
    return weights


def _refuse_if_it_reads_padding(encoder: Encoder, name: str, input_size: int) -> None:
    """Its scores would depend on the batch. The weights are disturbed, since those that start at 0 could hide that."""
    for parameter in encoder.eval().parameters():
        parameter.add_(0.1 * torch.randn_like(parameter))
    lengths = torch.tensor([3, 9])
    inside = torch.arange(9) < lengths[:, None]
    vectors = torch.randn(2, 9, input_size) * inside[..., None] / input_size**0.5
    syntax = [(torch.arange(9) - 1) * inside, inside.long()] if encoder.reads_syntax else []
    states, whole = encoder(vectors, lengths, *syntax)
    own_states, own_whole = encoder(vectors[:1, :3], lengths[:1], *(part[:1, :3] for part in syntax))
    for padded, alone in ((whole[:1], own_whole), (states[:1, :3], own_states)):
        if (change := float((padded - alone).norm() / alone.norm())) > 1e-3:
            raise DlstmError(
                f"The encoder {name} reads the padding: beside a longer sentence, its output moves by {change:.1%}. "
                "In `forward`, use `lengths` to leave out the positions after each sentence's end."
            )


def encoder_names() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_"))


def encoder_in(module: ModuleType) -> type[Encoder]:
    classes = (
        found
        for _, found in inspect.getmembers(module, inspect.isclass)
        if found.__module__ == module.__name__
    )
    if len(encoders := [found for found in classes if issubclass(found, Encoder)]) != 1:
        raise DlstmError(
            f"{module.__file__} defines {len(encoders)} subclasses of Encoder. Give it exactly one."
        )
    return encoders[0]

"""What all training on a GPU shares: full precision, a check against the CPU, and steps as captured graphs."""

import gc
import logging
import os
import re
import warnings
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from dlstm.support.arrays import Array
from dlstm.support.device import FULL
from dlstm.support.errors import DlstmError

TOLERANCE = 1e-3  # relative, and far above the rounding of float32
# Where the slope of the loss jumps, a rounding error changes the gradient, so a sound GPU fails a rare batch.
TRIES = 3

log = logging.getLogger(__name__)

GRAPHS_VARIABLE = "DLSTM_CUDA_GRAPHS"


@contextmanager
def training_on(device: str) -> Iterator[None]:
    """On a GPU: float32 that is not cut to TF32, as cuDNN's is by default, and plain words for a full memory."""
    if not device.startswith("cuda"):
        yield
        return
    try:
        with torch.backends.cudnn.flags(enabled=True, deterministic=True, allow_tf32=False):
            yield
    except RuntimeError as error:
        if not re.search(FULL, str(error)):
            raise
        raise DlstmError(
            f"The GPU ran out of memory ({str(error).partition('. ')[0]}). Lower this stage's batch_size in "
            "params.yaml, see with `nvidia-smi` what else uses the GPU, or set `device: cpu`."
        ) from error


def check_against_cpu(
    network: nn.Module, device: str, rows: Array, batch_size: int, loss: Callable[[Array, str], Tensor]
) -> None:
    """Stop unless `loss(batch, device)` and its gradient are the CPU's. `network` is on `device`, and returns there."""
    if device == "cpu":
        return
    for first in range(min(TRIES, len(rows))):
        batch = rows[first::TRIES][:batch_size]
        with _without_dropout(network):
            expected, found = (
                _with_gradient(network.to(place), loss(batch, place)) for place in ("cpu", device)
            )
        errors = list(map(_relative_error, found, expected))
        if all(error < TOLERANCE for error in errors):  # which NaN is not
            log.info("%s agrees with the CPU: the loss to %.0e, and its gradient to %.0e", device, *errors)
            return
    raise DlstmError(
        f"{device} does not compute what the CPU does: on one batch, the loss differs by a share of "
        f"{errors[0]:.1e} and its gradient by {errors[1]:.1e}, where {TOLERANCE:g} is allowed. Nothing was trained. "
        "Try another GPU or another build of torch, or set `device: cpu` in params.yaml."
    )


def _relative_error(found: Tensor, expected: Tensor) -> float:
    return float((found - expected).norm() / (expected.norm() + 1e-6))


def _with_gradient(network: nn.Module, loss: Tensor) -> tuple[Tensor, Tensor]:
    trained = [part for part in network.parameters() if part.requires_grad]
    gradient = torch.autograd.grad(loss, trained, materialize_grads=True)
    return loss.detach().cpu().double(), torch.cat([part.ravel() for part in gradient]).cpu().double()


@contextmanager
def _without_dropout(network: nn.Module) -> Iterator[None]:
    """Each device draws other noise. cuDNN has no gradient for a recurrent layer in `eval` mode."""
    modes = {module: module.training for module in network.modules()}
    rates = {module: module.dropout for module in modes if isinstance(module, nn.RNNBase)}
    network.eval()
    for layer in rates:
        layer.training, layer.dropout = True, 0.0
    yield
    for module, mode in modes.items():
        module.training = mode
    for layer, rate in rates.items():
        layer.dropout = rate


class Graphs:
    """Runs a training step on CUDA as one graph, which spares Python the launch of each small operation.

    Each new shape of the tensors, and value of the other arguments, has a graph of its own. The step must
    not read a value back, and whatever else it uses must stay in place. It returns nothing, and changes only
    `total` and what `optimizer` holds.

    Graphs only save time. If one cannot be captured, or fails its check, all steps from then on are plain ones.
    """

    def __init__(self, optimizer: torch.optim.Optimizer, total: Tensor) -> None:
        self.are_in_use = True
        self._optimizer, self._total = optimizer, total
        self._graphs: dict[Hashable, tuple[torch.cuda.CUDAGraph, list[Any]]] = {}
        self._checked: set[Hashable] = set()
        with self._or_else_plain_steps("could not be prepared"):
            self._stream, self._memory = torch.cuda.Stream(), torch.cuda.graph_pool_handle()

    def run(self, step: Callable[..., None], *arguments: Any) -> None:
        # `step` is not kept. In a cycle with its trainer, old graphs could be freed in mid-capture and spoil it.
        key = tuple(given.shape if isinstance(given, Tensor) else given for given in arguments)
        if self.are_in_use and key not in self._graphs:
            self._run_and_capture(key, step, arguments)
            return
        if key in self._checked:
            self._replay(key, arguments)
        elif self.are_in_use:
            self._replay_and_check(key, step, arguments)
        if not self.are_in_use:
            step(*arguments)

    def _replay(self, key: Hashable, arguments: Sequence[Any]) -> None:
        graph, inputs = self._graphs[key]
        for kept, given in zip(inputs, arguments, strict=True):
            if isinstance(kept, Tensor):
                kept.copy_(given)
        graph.replay()

    def _run_and_capture(self, key: Hashable, step: Callable[..., None], arguments: Sequence[Any]) -> None:
        """Capturing computes nothing. The plain run before it also lets torch make its lasting state."""
        inputs = [given.clone() if isinstance(given, Tensor) else given for given in arguments]
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream), _as_a_plain_step():
            step(*inputs)
        torch.cuda.current_stream().wait_stream(self._stream)
        gc.collect()  # an earlier trainer's graphs may wait in a cycle, and freeing one spoils a capture
        with (
            self._or_else_plain_steps("could not be captured"),
            torch.cuda.stream(self._stream),  # after a failure, torch.cuda.graph does not leave its stream
            torch.cuda.graph(graph := torch.cuda.CUDAGraph(), self._memory, self._stream),
        ):
            step(*inputs)
        if self.are_in_use:
            self._graphs[key] = graph, inputs

    def _replay_and_check(self, key: Hashable, step: Callable[..., None], arguments: Sequence[Any]) -> None:
        """The replay must change the loss and the weights as a plain step from the same state does, or is undone."""
        before = [(part, part.clone()) for part in self._state()]

        def changes() -> tuple[Tensor, Tensor]:
            loss, *moved = ((now - then).ravel() for now, then in before[: 1 + len(self._weights())])
            return loss, torch.cat(moved)

        with torch.random.fork_rng([self._total.device] if self._total.is_cuda else []), _as_a_plain_step():
            step(*arguments)
        expected = changes()
        _restore(before)
        with self._or_else_plain_steps("failed its check"):
            self._replay(key, arguments)
            errors = list(map(_relative_error, changes(), expected))
            if not all(error < TOLERANCE for error in errors):
                raise ValueError(
                    f"the loss differs from a plain step's by a share of {errors[0]:.1e} and the weights' change "
                    f"by {errors[1]:.1e}, where {TOLERANCE:g} is allowed"
                )
            self._checked.add(key)

    @contextmanager
    def _or_else_plain_steps(self, failure: str) -> Iterator[None]:
        """After any error inside, a full memory too, the state is as it was before, and the graphs are freed."""
        before = [(part, part.clone()) for part in self._state()]
        try:
            yield
        except Exception as error:  # torch raises several kinds, and an encoder may raise its own
            log.warning(
                "A CUDA graph %s (%s). Training goes on with plain steps, which are slower. %s=0 turns graphs "
                "off from the start",
                failure,
                str(error).strip().partition("\n")[0],
                GRAPHS_VARIABLE,
            )
            self.are_in_use, self._graphs, self._checked = False, {}, set()
            self._optimizer.zero_grad()  # the gradients lie in the graphs' memory
            _restore(before)

    def _weights(self) -> list[Tensor]:
        return [weight.detach() for group in self._optimizer.param_groups for weight in group["params"]]

    def _state(self) -> list[Tensor]:
        """All that a step changes: the loss, the weights, and the optimizer's moments."""
        moments = (part for state in self._optimizer.state.values() for part in state.values())
        return [self._total, *self._weights(), *filter(torch.is_tensor, moments)]


def _restore(copies: Sequence[tuple[Tensor, Tensor]]) -> None:
    for part, earlier in copies:
        part.copy_(earlier)


def send(array: Array, device: str | torch.device) -> Tensor:
    """A plain copy would first wait for the device to finish its work."""
    return torch.from_numpy(array).to(device, non_blocking=True)


def padded_length(length: int) -> int:
    """Rounded up by less than a quarter, so that a few graphs serve all batches."""
    unit = 1 << max(length.bit_length() - 3, 0)
    return -(-length // unit) * unit


def uses_graphs(device: str) -> bool:
    if (setting := os.environ.get(GRAPHS_VARIABLE) or "1") not in ("0", "1"):
        raise DlstmError(
            f"{GRAPHS_VARIABLE} is {setting!r}. Set it to 0 for plain steps, or to 1 for graphs."
        )
    return device == "cuda" and setting == "1"


@contextmanager
def _as_a_plain_step() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*capturable=True")
        yield

"""What all training on a GPU shares: full precision, a check against the CPU, and steps as captured graphs."""

import logging
import warnings
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from dlstm.support.arrays import Array
from dlstm.support.errors import DlstmError

TOLERANCE = 1e-3  # relative, and far above the rounding of float32
# Rounding can tip a number over the kink of |x| or of a hinge, so a sound GPU fails a rare batch.
TRIES = 3

log = logging.getLogger(__name__)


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
        if "out of memory" not in str(error) and "ALLOC_FAILED" not in str(error):
            raise
        raise DlstmError(
            f"The GPU ran out of memory ({str(error).partition('. ')[0]}). Lower this stage's batch_size in "
            "params.yaml, see with `nvidia-smi` what else uses the GPU, or set `device: cpu`."
        ) from error


def check_against_cpu(
    network: nn.Module, device: str, rows: Array, batch_size: int, loss: Callable[[Array, str], Tensor]
) -> None:
    """Stop unless `loss(batch, device)` and its gradient are the CPU's. `network` ends up on `device`."""
    if device == "cpu":
        return
    for first in range(min(TRIES, len(rows))):
        batch = rows[first::TRIES][:batch_size]
        with _without_dropout(network):
            expected, found = (
                _with_gradient(network.to(place), loss(batch, place)) for place in ("cpu", device)
            )
        errors = [
            float((own - theirs).norm() / (theirs.norm() + 1e-6))
            for own, theirs in zip(found, expected, strict=True)
        ]
        if all(error < TOLERANCE for error in errors):  # which NaN is not
            log.info("%s agrees with the CPU: the loss to %.0e, and its gradient to %.0e", device, *errors)
            return
    raise DlstmError(
        f"{device} does not compute what the CPU does: on one batch, the loss differs by a share of "
        f"{errors[0]:.1e} and its gradient by {errors[1]:.1e}, where {TOLERANCE:g} is allowed. Nothing was trained. "
        "Try another GPU or another build of torch, or set `device: cpu` in params.yaml."
    )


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
    not read a value back, and whatever else it uses must stay in place. It returns nothing.
    """

    def __init__(self) -> None:
        self._stream, self._memory = torch.cuda.Stream(), torch.cuda.graph_pool_handle()
        self._graphs: dict[Hashable, tuple[torch.cuda.CUDAGraph, list[Any]]] = {}

    def run(self, step: Callable[..., None], *arguments: Any) -> None:
        # `step` is not kept. In a cycle with its trainer, old graphs could be freed in mid-capture and spoil it.
        key = tuple(own.shape if isinstance(own, Tensor) else own for own in arguments)
        if key not in self._graphs:
            kept = [own.clone() if isinstance(own, Tensor) else own for own in arguments]
            self._graphs[key] = self._run_and_capture(step, kept), kept
            return
        graph, kept = self._graphs[key]
        for own, given in zip(kept, arguments, strict=True):
            if isinstance(own, Tensor):
                own.copy_(given)
        graph.replay()

    def _run_and_capture(self, step: Callable[..., None], arguments: list[Any]) -> torch.cuda.CUDAGraph:
        """Capturing computes nothing. The plain run before it also lets torch make its lasting state."""
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream), warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*capturable=True")
            step(*arguments)
        with torch.cuda.graph(graph := torch.cuda.CUDAGraph(), self._memory, self._stream):
            step(*arguments)
        return graph


def send(array: Array, device: str | torch.device) -> Tensor:
    """A plain copy would first wait for the device to finish its work."""
    return torch.from_numpy(array).to(device, non_blocking=True)


def padded_length(length: int) -> int:
    """Rounded up by less than a quarter, so that a few graphs serve all batches."""
    unit = 1 << max(length.bit_length() - 3, 0)
    return -(-length // unit) * unit

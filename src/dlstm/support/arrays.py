"""Arrays: stored by name in one versioned safetensors file with a JSON header, and cut into batches."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from dlstm.support.errors import DlstmError
from dlstm.support.files import write_bytes

Array: TypeAlias = NDArray[Any]
FORMAT_VERSION = 1


def save_tensors(path: Path, arrays: Mapping[str, Array], **header: object) -> None:
    # One metadata key: safetensors writes several in an order that changes from run to run.
    metadata = {"dlstm": json.dumps({"format_version": FORMAT_VERSION, **header})}
    contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    write_bytes(path, save(contiguous, metadata))


def load_tensors(path: Path) -> tuple[dict[str, Array], dict[str, Any]]:
    try:
        with safe_open(path, "numpy") as file:
            header = json.loads(file.metadata()["dlstm"])
            version = header["format_version"]
            arrays = {name: file.get_tensor(name) for name in list(file.keys())}
    except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
        raise DlstmError(f"{path} is missing or damaged ({error}). Make it again.") from error
    if version > FORMAT_VERSION:
        raise DlstmError(f"{path} has format {version}, newer than this dlstm. Upgrade dlstm.")
    return arrays, header


def batches_by_length(lengths: Array, tokens: int) -> Iterator[Array]:
    """Indices, longest first, in batches of about `tokens` padded tokens."""
    order = np.argsort(-lengths, kind="stable")
    while len(order):
        size = max(tokens // int(lengths[order[0]]), 1)
        yield order[:size]
        order = order[size:]

"""A saved index: a folder with one file, so that a save replaces it whole or not at all."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy import sparse

from dlstm.models.engine import Engine
from dlstm.models.search import Indexed
from dlstm.models.shared_words import COLUMNS
from dlstm.support.arrays import Array, load_tensors, save_tensors
from dlstm.support.errors import DlstmError

FORMAT_VERSION = 1
FILE = "index.safetensors"
SAME_DIRECTION = 0.99  # a cosine


def save_index(indexed: Indexed, folder: Path) -> None:
    arrays = {
        "texts": np.frombuffer(json.dumps(indexed.texts).encode(), np.uint8),
        "vectors": indexed.vectors,
        "counts": indexed.counts.data.astype(np.uint16),
        "columns": indexed.counts.indices.astype(np.int32),
        "ends": indexed.counts.indptr.astype(np.int64),
    }
    model, name = _identity(indexed.engine), indexed.engine.source
    try:
        save_tensors(
            folder / FILE,
            arrays,
            index_version=FORMAT_VERSION,
            model=model,
            name=name,
            checksum=_checksum(arrays),
        )
    except OSError as error:
        raise DlstmError(f"Cannot write the index to {folder}: {error.strerror}. Name a folder.") from error


def load_index(engine: Engine, folder: Path) -> Indexed:
    if not (folder / FILE).is_file():
        raise DlstmError(
            f"{folder} is not an index: it has no {FILE}. Give a folder that an index was saved to."
        )
    arrays, header = load_tensors(folder / FILE)
    if isinstance(version := header.get("index_version"), int) and version > FORMAT_VERSION:
        raise DlstmError(f"The index in {folder} has format {version}, newer than this dlstm. Upgrade dlstm.")
    if version != FORMAT_VERSION or header.get("checksum") != _checksum(arrays):
        raise DlstmError(f"The index in {folder} is damaged. Delete {folder / FILE}, and build it again.")
    texts, vectors = json.loads(arrays["texts"].tobytes()), arrays["vectors"]
    if header.get("model") != _identity(engine) or not _encodes_alike(engine, texts[:1], vectors[:1]):
        raise DlstmError(
            f"The index in {folder} was built with another model, {header.get('name')}, or with another version of "
            "this one. Use that model, or build an index in another folder."
        )
    parts = arrays["counts"].astype(np.float32), arrays["columns"], arrays["ends"].astype(np.int32)
    return Indexed(engine, texts, vectors, sparse.csr_array(parts, shape=(len(texts), 2 * COLUMNS)))


def updated_index(engine: Engine, folder: Path, texts: Sequence[str]) -> Indexed:
    """The folder's index, or a new one, saved with those of the texts that it lacked."""
    indexed = load_index(engine, folder) if (folder / FILE).exists() else Indexed.of(engine, [])
    if new := indexed.lacking(texts):
        save_index(indexed := indexed.plus(new), folder)
    return indexed


def _identity(engine: Engine) -> str:
    files = getattr(engine.manifest, "files", None)
    return hashlib.sha256(json.dumps(files or engine.source, sort_keys=True).encode()).hexdigest()


def _encodes_alike(engine: Engine, texts: Sequence[str], vectors: Array) -> bool:
    """Someone else's model has no checksums, and may have changed under its name."""
    if not texts or hasattr(engine.manifest, "files"):
        return True
    now = engine.positions(texts).astype(float)
    return now.shape == vectors.shape and float((now * vectors).sum()) > SAME_DIRECTION


def _checksum(arrays: Mapping[str, Array]) -> str:
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype} {array.shape}".encode())
        digest.update(np.ascontiguousarray(array).ravel().data)
    return digest.hexdigest()

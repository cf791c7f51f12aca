"""A saved index: a folder with one file, so that a save replaces it whole or not at all."""

import hashlib
import json
import logging
import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from dlstm.files.list_file import ListFile
from dlstm.lists.search import Indexed
from dlstm.lists.shared_words import COLUMNS
from dlstm.models.engine import Engine
from dlstm.support.arrays import Array, load_tensors, save_tensors
from dlstm.support.errors import DlstmError
from dlstm.support.files import is_too_readable

FORMAT_VERSION = 2  # 1 had no sources
FILE = "index.safetensors"
SAME_DIRECTION, CHECKED_TEXTS = 0.999, 8  # a cosine, and how many stored vectors are held to it
UNNAMED = ""  # the source of texts from Python or standard input, which are never forgotten

Sources = Mapping[str, Collection[str]]  # the texts that each file gave

log = logging.getLogger(__name__)


class Stored(NamedTuple):
    indexed: Indexed
    sources: Sources
    is_current: bool = True  # the folder has these vectors


class Source(NamedTuple):
    file: ListFile
    texts: Sequence[str]  # those of it that are to be in the index

    def name(self, folder: Path) -> str:
        """Relative, so that a project can move with its index."""
        if not self.file.path.is_file() or self.file.path.parts[:2] == ("/", "dev"):
            return UNNAMED
        return f"{os.path.relpath(self.file.path.resolve(), folder.resolve())}#{self.file.sheet.title}"


def save_index(indexed: Indexed, sources: Sources, folder: Path) -> None:
    owners = {
        name: [row for row, text in enumerate(indexed.texts) if text in own]
        for name, own in zip(sources, map(set, sources.values()), strict=True)
    }
    arrays = {
        "texts": _packed(indexed.texts),
        "sources": _packed(owners),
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


def load_index(engine: Engine, folder: Path) -> Stored:
    """If another model made its vectors, the texts are encoded again."""
    if not (folder / FILE).is_file():
        raise DlstmError(
            f"{folder} is not an index: it has no {FILE}. Give a folder that an index was saved to."
        )
    arrays, header = load_tensors(folder / FILE)
    if isinstance(version := header.get("index_version"), int) and version > FORMAT_VERSION:
        raise DlstmError(f"The index in {folder} has format {version}, newer than this dlstm. Upgrade dlstm.")
    if version not in (1, FORMAT_VERSION) or header.get("checksum") != _checksum(arrays):
        raise DlstmError(f"The index in {folder} is damaged. Delete {folder / FILE}, and build it again.")
    texts, vectors = json.loads(arrays["texts"].tobytes()), arrays["vectors"]
    owners = json.loads(arrays["sources"].tobytes()) if "sources" in arrays else {}
    sources = {name: [texts[row] for row in rows] for name, rows in owners.items()}
    if header.get("model") != _identity(engine) or not _encodes_alike(engine, texts, vectors):
        log.warning(
            "The index in %s was built with %s, so its %d texts are encoded again",
            folder,
            f"another {'version of' if header.get('name') == engine.source else 'model,'} {header.get('name')}",
            len(texts),
        )
        return Stored(Indexed.of(engine, texts), sources, is_current=False)
    parts = arrays["counts"].astype(np.float32), arrays["columns"], arrays["ends"].astype(np.int32)
    counts = sparse.csr_array(parts, shape=(len(texts), 2 * COLUMNS))
    return Stored(Indexed(engine, texts, vectors, counts), sources)


def updated_index(engine: Engine, folder: Path, lists: Sequence[Source]) -> Indexed:
    """The folder's index, or a new one, saved with the files' new texts and without those that have left them."""
    stored = load_index(engine, folder) if (folder / FILE).exists() else Stored(Indexed.of(engine, []), {})
    before = {name: set(texts) for name, texts in stored.sources.items()}
    now: dict[str, set[str]] = {}
    for source in lists:
        name = source.name(folder)
        if (absent := before.get(name, set()).difference(source.texts)) and name != UNNAMED:
            # An earlier run may have read another column.
            absent.intersection_update(text for row in source.file.rows() for text in row.texts)
        now.setdefault(name, set()).update(source.texts, absent)
    sources, indexed = before | now, stored.indexed
    if gone := set().union(*before.values()).difference(*sources.values()):
        log.info("The index forgets %d texts that have left their file", len(gone))
        indexed = indexed.only([text for text in indexed.texts if text not in gone])
    indexed = indexed.plus(indexed.lacking([text for source in lists for text in source.texts]))
    if sources != before or not stored.is_current or is_too_readable(folder / FILE):
        save_index(indexed, sources, folder)
    return indexed


def _packed(value: object) -> Array:
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def _identity(engine: Engine) -> str:
    return hashlib.sha256(
        json.dumps(engine.manifest.files or engine.source, sort_keys=True).encode()
    ).hexdigest()


def _encodes_alike(engine: Engine, texts: Sequence[str], vectors: Array) -> bool:
    """The code that reads a model's files may have changed, or someone else's model under its name."""
    if not texts:
        return True
    rows = np.unique(np.linspace(0, len(texts) - 1, CHECKED_TEXTS, dtype=int))
    now, then = engine.positions([texts[row] for row in rows]).astype(float), vectors[rows].astype(float)
    return now.shape == then.shape and bool((((now - then) ** 2).sum(1) < 2 * (1 - SAME_DIRECTION)).all())


def _checksum(arrays: Mapping[str, Array]) -> str:
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype} {array.shape}".encode())
        digest.update(np.ascontiguousarray(array).ravel().data)
    return digest.hexdigest()

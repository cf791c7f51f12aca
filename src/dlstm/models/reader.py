"""A model's parser and its whole vocabulary of vectors, of which training saw only a part."""

import hashlib
import itertools
import logging
import os
import weakref
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from safetensors import safe_open

from dlstm.models.folder import TextSetup
from dlstm.models.trust import Trust
from dlstm.support.arrays import Array, save_tensors
from dlstm.support.errors import DlstmError
from dlstm.text.parsers import load_parser
from dlstm.text.settings import VectorSettings
from dlstm.text.vector_files import stream_vectors
from dlstm.text.vectors import (
    WordVectors,
    select,
    spacy_rows,
    spellings,
    spellings_without_capital,
    vector_file,
)

TABLE_FOLDER = "vectors"
SHARD_WORDS = 100_000

log = logging.getLogger(__name__)


class StoredVectors:
    """The table in a model folder. Its files stay open, so they outlast the folder's deletion or a new export."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        paths = sorted((folder / TABLE_FOLDER).glob("[0-9]*.safetensors"))
        self._shards = [safe_open(path, "numpy") for path in paths]
        self._descriptors = [os.open(path, os.O_RDONLY) for path in paths]
        self._stamps_at_loading = self._stamps()
        for descriptor in self._descriptors:
            weakref.finalize(self, os.close, descriptor)

    def rows(self, words: list[str]) -> dict[str, Array]:
        if self._stamps() != self._stamps_at_loading:
            raise DlstmError(
                f"The vectors in {self._folder} were overwritten after the model was loaded. Load it again."
            )
        wanted, rows = _keys(words), {}
        for shard in reversed(self._shards):  # of two equal words, the first in the original file wins
            keys, table = shard.get_tensor("keys"), shard.get_slice("vectors")
            positions = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
            for index in np.flatnonzero(keys[positions] == wanted):
                rows[words[index]] = table[int(positions[index])]
        return rows

    def _stamps(self) -> list[tuple[int, int]]:
        return [(status.st_size, status.st_mtime_ns) for status in map(os.fstat, self._descriptors)]


class Reader:
    def __init__(self, setup: TextSetup, stored: StoredVectors, device: str, trust: Trust) -> None:
        trust.check_text(setup)
        self.parser = load_parser(setup.parser, device)
        if self.parser.version != setup.parser_version:
            log.warning(
                "The model was trained with %s and now runs with %s; scores may differ",
                setup.parser_version,
                self.parser.version,
            )
        self._settings, self._dimension, self._stored = setup.vectors, setup.dimension, stored
        self._spellings = spellings if setup.tries_capitals else spellings_without_capital

    def vectors(self, words: Iterable[str]) -> WordVectors:
        words = set(words)
        forms = list({form for word in words for form in self._spellings(word)})
        is_spacy = self._settings.source == "spacy"
        rows = spacy_rows(self._settings.name, forms) if is_spacy else self._stored.rows(forms)
        return WordVectors(select(rows, words, self._settings.length, self._spellings), self._dimension)


def store_vectors(settings: VectorSettings, folder: Path) -> None:
    """Copy a file's vectors into a model folder, indexed. Those of a spaCy model stay in that model."""
    if settings.source == "spacy":
        return
    rows = stream_vectors(vector_file(settings), lambda _: True)
    for number in itertools.count():
        if not (shard := list(itertools.islice(rows, SHARD_WORDS))):
            break
        keys, first = np.unique(_keys(word for word, _ in shard), return_index=True)
        vectors = np.stack([shard[index][1] for index in first])
        save_tensors(folder / TABLE_FOLDER / f"{number:04d}.safetensors", {"keys": keys, "vectors": vectors})


def _keys(words: Iterable[str]) -> Array:
    digests = (hashlib.blake2b(word.encode(errors="surrogatepass"), digest_size=8).digest() for word in words)
    return np.frombuffer(b"".join(digests), "<i8")

"""A model's parser and its whole vocabulary of vectors, of which training saw only a part."""

import hashlib
import itertools
import logging
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from safetensors import safe_open

from dlstm.inference.folder import TextSetup
from dlstm.inference.trust import Trust
from dlstm.support.arrays import Array, save_tensors
from dlstm.support.params import VectorSettings
from dlstm.text.parsers import load_parser
from dlstm.text.vector_files import stream_vectors
from dlstm.text.vectors import select, spacy_rows, spellings, spellings_without_capital, vector_file
from dlstm.text.word_vectors import WordVectors

TABLE_FOLDER = "vectors"
SHARD_WORDS = 100_000

log = logging.getLogger(__name__)


class Reader:
    def __init__(self, setup: TextSetup, folder: Path, device: str, trust: Trust) -> None:
        trust.check_text(setup)
        self.parser = load_parser(setup.parser, device)
        if self.parser.version != setup.parser_version:
            log.warning(
                "The model was trained with %s and now runs with %s; scores may differ",
                setup.parser_version,
                self.parser.version,
            )
        self._settings, self._dimension = setup.vectors, setup.dimension
        self._spellings = spellings if "capitalised" in setup.preprocessing else spellings_without_capital
        self._shards = sorted((folder / TABLE_FOLDER).glob("[0-9]*.safetensors"))

    def vectors(self, words: Iterable[str]) -> WordVectors:
        words = set(words)
        forms = list({form for word in words for form in self._spellings(word)})
        rows = (
            spacy_rows(self._settings.name, forms)
            if self._settings.source == "spacy"
            else self._stored_rows(forms)
        )
        return WordVectors(select(rows, words, self._settings.length, self._spellings), self._dimension)

    def _stored_rows(self, words: list[str]) -> dict[str, Array]:
        wanted, rows = _keys(words), {}
        for shard in reversed(self._shards):  # of two equal words, the first in the original file wins
            with safe_open(shard, "numpy") as file:
                keys, table = file.get_tensor("keys"), file.get_slice("vectors")
                positions = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
                for index in np.flatnonzero(keys[positions] == wanted):
                    rows[words[index]] = table[int(positions[index])]
        return rows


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

"""Frozen word vectors for a vocabulary, from spaCy, gensim's downloads or a file."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dlstm.support import exact
from dlstm.support.arrays import Array, load_tensors, save_tensors
from dlstm.support.errors import DlstmError
from dlstm.support.files import remove
from dlstm.text.parsers import load_spacy
from dlstm.text.settings import VectorSettings
from dlstm.text.vector_files import stream_vectors

LEASE_SECONDS = 120  # NFS may show a file's old state for 60


def vector_file(settings: VectorSettings) -> Path:
    """The file behind a `gensim` or `file` source, downloaded if need be."""
    if settings.source == "file":
        return Path(settings.name).expanduser()

    import gensim.downloader
    from filelock import SoftFileLease

    folder = Path(gensim.downloader.BASE_DIR)
    cached = folder / settings.name / f"{settings.name}.gz"
    if cached.is_file():  # gensim asks the network for its index even when it has the file
        return cached
    try:
        # One for all names, since each download rewrites gensim's index in place. A lease, since many
        # clusters' flock does not reach other nodes; that of a killed process runs out.
        with SoftFileLease(folder / "dlstm.lock", lease_duration=LEASE_SECONDS):
            remove(folder / f"{cached.stem}_tmp")  # a kill can leave it, and gensim then fails for good
            return Path(gensim.downloader.load(settings.name, return_path=True))
    except Exception as error:  # gensim raises a bare Exception for a wrong checksum
        raise DlstmError(
            f"gensim could not download {settings.name!r} into {folder}: {error}. Check the name and the "
            "network, run `dlstm download` on a connected machine that shares that folder, or download "
            "the file yourself and name it with `source: file`."
        ) from error


def spellings(word: str) -> tuple[str, ...]:
    """The forms to look up, in order. GoogleNews has `a`, `and`, `of` and `to` only capitalised."""
    return word, word.lower(), word.capitalize()


def spellings_without_capital(word: str) -> tuple[str, ...]:
    """For a stored model that was trained with zeros for such words, and so has never seen their vectors."""
    return word, word.lower()


def spacy_rows(model: str, words: Iterable[str]) -> dict[str, Array]:
    vocabulary = load_spacy(model).vocab
    if not vocabulary.vectors_length:
        raise DlstmError(f"The spaCy model {model} has no word vectors. Use en_core_web_lg or a vector file.")
    return {word: np.asarray(vocabulary.get_vector(word)) for word in words if vocabulary.has_vector(word)}


def select(
    rows: Mapping[str, Array],
    words: Iterable[str],
    length: float | None,
    forms_of: Callable[[str], Sequence[str]] = spellings,
) -> dict[str, Array]:
    """The vector of each word that has one, scaled to `length`."""
    vectors = {}
    for word in words:
        row = next((rows[form] for form in forms_of(word) if form in rows and rows[form].any()), None)
        if row is not None:
            vectors[word] = (row if length is None else row * (length / exact.norm(row))).astype(np.float32)
    return vectors


def load_vectors(settings: VectorSettings, words: Collection[str]) -> dict[str, Array]:
    forms = {form for word in words for form in spellings(word)}
    if settings.source == "spacy":
        rows = spacy_rows(settings.name, forms)
    else:
        rows = {}
        for word, row in stream_vectors(vector_file(settings), forms.__contains__):
            rows.setdefault(word, row)  # as in gensim, the first of two equal words wins
    vectors = select(rows, words, settings.length)
    if not vectors:
        raise DlstmError(f"{settings.name} has no vector for any word of the corpus. Choose English vectors.")
    return vectors


def coverage(sentences: Iterable[list[str]], vectors: Mapping[str, Array]) -> dict[str, float]:
    """The share of running words, and of distinct words, that have a vector."""
    tokens = [token for sentence in sentences for token in sentence]
    return {
        name: sum(word in vectors for word in words) / len(words)
        for name, words in (("tokens", tokens), ("types", set(tokens)))
    }


@dataclass(frozen=True)
class WordVectors:
    by_word: Mapping[str, Array]
    dimension: int

    @classmethod
    def of(cls, by_word: Mapping[str, Array]) -> "WordVectors":
        return cls(by_word, len(next(iter(by_word.values()))))

    def matrix(self, words: Sequence[str]) -> Array:
        """(words, dimension), with a row of zeros for an unknown word."""
        zero = np.zeros(self.dimension, np.float32)
        rows = [self.by_word.get(word, zero) for word in words]
        return np.array(rows, np.float32).reshape(-1, self.dimension)

    def directions(self, words: Sequence[str]) -> Array:
        """`matrix` with rows of length 1, whose products are cosines."""
        return exact.unit(self.matrix(words))

    def save(self, path: Path) -> None:
        words = sorted(self.by_word)
        save_tensors(path, {"vectors": self.matrix(words)}, words=words)

    @classmethod
    def load(cls, path: Path) -> "WordVectors":
        arrays, header = load_tensors(path)
        return cls(dict(zip(header["words"], arrays["vectors"], strict=True)), arrays["vectors"].shape[1])

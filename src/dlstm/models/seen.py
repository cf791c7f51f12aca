"""The pairs that a model has learned from, as hashes. A score on those says little of new pairs."""

import hashlib
from pathlib import Path

import numpy as np

from dlstm.corpora.pairs import Texts, pair_key
from dlstm.models.folder import SEEN
from dlstm.support.arrays import Array, load_tensors, save_tensors

ENOUGH_PAIRS = 30


def pair_hashes(texts: Texts) -> Array:
    """Equal for pairs that differ only in order, case, punctuation or spacing."""
    keys = ("\n".join(sorted(pair_key(*pair))).encode(errors="replace") for pair in texts)
    return np.frombuffer(b"".join(hashlib.blake2b(key, digest_size=8).digest() for key in keys), "<i8")


def read_seen(folder: Path) -> Array | None:
    """None for a folder that does not say."""
    return load_tensors(folder / SEEN)[0]["pairs"] if (folder / SEEN).is_file() else None


def add_seen(folder: Path, texts: Texts) -> None:
    """To those that the folder lists already."""
    earlier = read_seen(folder)
    hashes = np.unique(pair_hashes(texts)) if earlier is None else np.union1d(earlier, pair_hashes(texts))
    save_tensors(folder / SEEN, {"pairs": hashes})


def are_enough(is_unseen: Array, gold: Array) -> bool:
    """Whether models can be compared on these pairs alone. A small set only needs to keep half of its pairs."""
    left = gold[is_unseen]
    return bool(
        is_unseen.all() or (len(left) >= max(min(ENOUGH_PAIRS, len(gold) / 2), 3) and np.ptp(left) != 0)
    )

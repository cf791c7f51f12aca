"""The keys are in neither Git nor DVC's cache, so their hashes are kept for `dlstm compare`."""

import hashlib

from dlstm.lab import paths
from dlstm.support.records import write_json


def write_key_hashes() -> None:
    """By path, as dvc.lock has them."""
    keys = sorted(paths.KEYS.rglob("*.txt"))
    write_json(
        paths.KEY_HASHES,
        {key.as_posix(): hashlib.md5(key.read_bytes(), usedforsecurity=False).hexdigest() for key in keys},
    )

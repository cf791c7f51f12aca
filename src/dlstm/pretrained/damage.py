"""Refuse a transformer whose files are not those that were published, or whose numbers are not finite.

Hugging Face's client checks no file. But its cache is models--NAME/snapshots/COMMIT/FILE, where FILE is a link to
models--NAME/blobs/CHECKSUM, so the published checksum is at hand without a network.
"""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

from dlstm.support.errors import DlstmError
from dlstm.support.files import write_text

IN_CACHE = re.compile(r"(?P<root>.*/models--(?P<name>[^/]+))/snapshots/(?P<commit>[0-9a-f]{40})/(?P<file>.+)")
CHECKSUM = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")  # Git's SHA-1, or the SHA-256 of a large file
QUICK_BYTES = 1_000_000  # hashed in about a millisecond
# The shipped models' files by their commits, so that these are checked in a cache without links or blobs too.
PUBLISHED = {
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41": {
        "config.json": "72b987fd805cfa2b58c4c8c952b274a11bfd5a00",
        "tokenizer.json": "cb202bfe2e3c98645018a6d12f182a434c9d3e02",
        "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42": {
        "config.json": "c06d5b49495f044e6380e68a60538be17a6bd5d1",
        "tokenizer.json": "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    },
    "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d": {
        "config.json": "f3d2c8b047a34c20737866987ba16ea6114c7b53",
        "tokenizer.json": "8df0092a08e1d459f60ec541e08cd35a16362bfe",
        "model.safetensors": "ec9c5b6a08b60d7a01b465c7ed44b496244dfd1bed3274c95875a74cea89ab35",
    },
}


def not_finite(name: str | Path, what: str) -> DlstmError:
    return DlstmError(
        f"The model {name} is damaged: its {what} are not all finite numbers. Download or save it again, or "
        "choose another model."
    )


def check_downloads(folder: Path) -> None:
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            check_download(path)


def check_download(path: Path) -> None:
    """A file outside the cache has no checksum, and passes."""
    if not (place := IN_CACHE.fullmatch((path.parent.resolve() / path.name).as_posix())):
        return
    if (checksums := _published(path, place)) and not any(_is_whole(path, own) for own in checksums):
        name = place["name"].replace("--", "/")
        raise DlstmError(
            f"The download of {name} is damaged: {path} does not match its checksum. Fetch it again with: "
            f"hf download {name} {place['file']} --revision {place['commit']} --force-download"
        )


def _published(path: Path, place: re.Match[str]) -> list[str]:
    if known := PUBLISHED.get(place["commit"], {}).get(place["file"]):
        return [known]
    if path.is_symlink():
        blobs = [path.readlink()]
    else:  # a copy that followed the links still has the blob, which is known by its size
        size = path.stat().st_size
        blobs = [
            own for own in Path(place["root"]).glob("blobs/*") if own.is_file() and own.stat().st_size == size
        ]
    return [blob.name for blob in blobs if CHECKSUM.fullmatch(blob.name)]


def _is_whole(path: Path, checksum: str) -> bool:
    """A large file is read again only after a change. Every write sets its ctime, which no program can set back."""
    status = path.stat()
    if status.st_size < QUICK_BYTES:
        return _matches(path, checksum)
    home = os.path.expanduser("~")  # noqa: PTH111, since pathlib fails for a user who has none
    record = Path(os.environ.get("XDG_CACHE_HOME") or f"{home}/.cache", "dlstm/checked", checksum)
    state = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    with suppress(OSError):
        if record.read_bytes() == state.encode():
            return True
    if is_whole := _matches(path, checksum):
        with suppress(OSError):  # with a home that cannot be written to, it is read every time
            write_text(record, state)
    return is_whole


def _matches(path: Path, checksum: str) -> bool:
    as_git = hashlib.sha1(b"blob %d\0" % path.stat().st_size, usedforsecurity=False)
    digest = as_git if len(checksum) == 2 * as_git.digest_size else hashlib.sha256()
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, lambda: digest).hexdigest() == checksum

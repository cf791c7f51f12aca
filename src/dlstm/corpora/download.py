"""Fetch pinned files from a mirror or the network. Only a file with the right checksum is kept."""

import http.client
import logging
import os
import shutil
import time
import urllib.error
import urllib.request
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dlstm.common.errors import DlstmError
from dlstm.common.files import atomic, read_json, sha256
from dlstm.corpora.settings import Corpus, DownloadSettings

MIRROR_VARIABLE = "DLSTM_DATA_MIRROR"
MAX_BYTES = 64 * 2**20  # the largest corpus file has 0.6 MB; this stops an endless response
RETRIED_CLIENT_ERRORS = {408, 429}

log = logging.getLogger(__name__)


class _WrongContentError(Exception):
    pass


@dataclass(frozen=True)
class Source:
    path: str  # relative to the mirror, and to the destination
    sha256: str
    urls: Sequence[str]


def pinned_sources(manifest: str, prefixes: Sequence[str]) -> list[Source]:
    """The entries of sources/<manifest>.json whose path starts with one of `prefixes`."""
    entries = read_json(Path(__file__).with_name("sources") / f"{manifest}.json")
    return [Source(path, **entry) for path, entry in entries.items() if path.startswith(tuple(prefixes))]


def obtain(
    manifest: str, prefixes: Sequence[str], folder: Path, corpus: Corpus, settings: DownloadSettings
) -> None:
    """Fill `folder` like a mirror: with the public files, or with the sample's stand-ins for them."""
    if corpus != "sample":
        fetch_all(pinned_sources(manifest, prefixes), folder, settings.timeout, settings.retries)
        return
    sample = Path(__file__).with_name("sample") / manifest
    with atomic(folder) as partial:
        shutil.copytree(sample, partial, copy_function=shutil.copyfile)


def fetch_all(sources: Sequence[Source], folder: Path, timeout: float, retries: int) -> None:
    mirror = os.environ.get(MIRROR_VARIABLE)
    with atomic(folder) as partial:
        partial.mkdir()
        for source in sources:
            fetch(source, partial, Path(mirror).expanduser() if mirror else None, timeout, retries)
    log.info("%d files fetched and verified", len(sources))


def fetch(
    source: Source, folder: Path, mirror: Path | None, timeout: float, retries: int, pause: float = 1.0
) -> None:
    failures: dict[str, object] = {}
    if mirror is not None:
        try:
            with atomic(folder / source.path) as partial:
                shutil.copyfile(mirror / source.path, partial)
                _verify(partial, source)
            return
        except (OSError, _WrongContentError) as error:
            failures[f"mirror {mirror}"] = error
            log.warning("%s: not usable from the mirror (%s); trying the network", source.path, error)

    urls = list(source.urls)
    for attempt in range(retries + 1):
        if attempt and urls:
            time.sleep(pause * 2 ** (attempt - 1))
        for url in list(urls):
            try:
                with atomic(folder / source.path) as partial:
                    with urllib.request.urlopen(url, timeout=timeout) as response:
                        partial.write_bytes(response.read(MAX_BYTES))
                    _verify(partial, source)
                return
            except (OSError, http.client.HTTPException, _WrongContentError) as error:
                failures[url] = error
                if _is_final(error):
                    urls.remove(url)

    tried = "".join(f"\n  {place}: {error}" for place, error in failures.items())
    raise DlstmError(  # `./run` looks for "could not be had", and then runs the sample
        f"The corpus file {source.path} could not be had. Tried:{tried}\n"
        f"To supply the corpora yourself, put them in a folder, this one as DIR/{source.path}, and set "
        f"{MIRROR_VARIABLE}=DIR. docs/data.md lists the layout; src/dlstm/corpora/sources/ has each "
        "file's URLs and checksum. `./run sample` needs no corpus."
    )


def _verify(path: Path, source: Source) -> None:
    if (found := sha256(path)) != source.sha256:
        raise _WrongContentError(f"cut off or wrong: SHA-256 is {found}, expected {source.sha256}")


def _is_final(error: Exception) -> bool:
    return (
        isinstance(error, urllib.error.HTTPError)
        and error.code < 500
        and error.code not in RETRIED_CLIENT_ERRORS
    )

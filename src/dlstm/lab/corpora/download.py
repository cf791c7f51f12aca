"""Fetch pinned files from a mirror or the network. Only a file with the right checksum is kept."""

import io
import logging
import os
import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pooch

from dlstm.lab.corpora.settings import Corpus
from dlstm.support.errors import CorpusUnavailableError
from dlstm.support.files import atomic
from dlstm.support.records import read_json

MANIFESTS, SAMPLE = Path(__file__).with_name("sources"), Path(__file__).with_name("sample")
MIRROR_VARIABLE = "DLSTM_DATA_MIRROR"
MAX_BYTES = 64 * 2**20  # the largest corpus file has 0.6 MB; this stops an endless response
RETRIED_CLIENT_ERRORS = {408, 429}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Source:
    path: str  # relative to the mirror, and to the destination
    sha256: str
    urls: Sequence[str]


def pinned_sources(manifest: str, prefixes: Sequence[str]) -> list[Source]:
    """The entries of sources/<manifest>.json whose path starts with one of `prefixes`."""
    entries = read_json(MANIFESTS / f"{manifest}.json")
    return [Source(path, **entry) for path, entry in entries.items() if path.startswith(tuple(prefixes))]


def obtain(
    manifest: str, prefixes: Sequence[str], folder: Path, corpus: Corpus, timeout: float, retries: int
) -> None:
    """Fill `folder` like a mirror: with the public files, or with the sample's stand-ins for them."""
    if corpus != "sample":
        fetch_all(pinned_sources(manifest, prefixes), folder, timeout, retries)
        return
    with atomic(folder) as partial:
        shutil.copytree(SAMPLE / manifest, partial, copy_function=shutil.copyfile)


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
    """Pooch downloads and checks. It knows one URL for a file and would retry a 404, so the rounds are ours."""

    def retrieve(place: str, downloader: Callable[[str, str, object], object]) -> None:
        file = folder / source.path
        pooch.retrieve(place, f"sha256:{source.sha256}", file.name, file.parent, downloader=downloader)

    def download(url: str, file: str, _: object) -> None:
        with _CappedFile(file, "w") as stream:
            pooch.HTTPDownloader(timeout=timeout)(url, stream, None)

    pooch.get_logger().setLevel(logging.WARNING)
    failures: dict[str, object] = {}
    if mirror is not None:
        try:
            return retrieve(str(mirror / source.path), lambda path, file, _: shutil.copyfile(path, file))
        except (OSError, ValueError) as error:  # ValueError: the checksum is wrong
            failures[f"mirror {mirror}"] = error
            log.warning("%s: not usable from the mirror (%s); trying the network", source.path, error)

    urls = list(source.urls)
    for attempt in range(retries + 1):
        if attempt and urls:
            time.sleep(pause * 2 ** (attempt - 1))
        for url in list(urls):
            try:
                return retrieve(url, download)
            except (OSError, ValueError) as error:
                failures[url] = error
                status = getattr(getattr(error, "response", None), "status_code", 500)
                if status < 500 and status not in RETRIED_CLIENT_ERRORS:
                    urls.remove(url)

    tried = "".join(f"\n  {place}: {error}" for place, error in failures.items())
    raise CorpusUnavailableError(
        f"The corpus file {source.path} could not be had. Tried:{tried}\n"
        f"To supply the corpora yourself, put them in a folder, this one as DIR/{source.path}, and set "
        f"{MIRROR_VARIABLE}=DIR. docs/data.md lists the layout; src/dlstm/lab/corpora/sources/ has each "
        "file's URLs and checksum. `./run sample` needs no corpus."
    )


class _CappedFile(io.FileIO):
    def write(self, content: Any) -> int:
        if self.tell() > MAX_BYTES:
            raise ValueError(f"the answer goes on past {MAX_BYTES:,} bytes")
        return super().write(content)

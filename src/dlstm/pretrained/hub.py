"""A transformer's files, from a folder or from Hugging Face, and what they say of it. This needs no torch."""

import logging
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from dlstm.pretrained.damage import check_download
from dlstm.support.errors import DlstmError
from dlstm.support.files import atomic
from dlstm.support.records import read_json
from dlstm.text.pairs import LABELS

CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"
MODULES = "modules.json"  # of a sentence-transformers model, which may have no config beside it
ENCODER = "encoder"  # where a model folder of ours keeps its transformer
MAX_PIECES = 512
PATIENCE = 5  # seconds for the Hub to answer, before a cached model is loaded without it

log = logging.getLogger(__name__)


class Files(NamedTuple):
    config: Path
    tokenizer: Path
    weights: Path


class Snapshot(NamedTuple):
    """A folder, or one commit of a model on the Hub, so that the files that are checked are those that are loaded."""

    source: str
    commit: str | None
    folder: Path
    is_local: bool  # whether to do without the Hub. Offline, its client tries for half a minute for each absent file

    @property
    def options(self) -> dict[str, Any]:
        """For transformers and sentence-transformers."""
        return {"revision": self.commit, "local_files_only": self.is_local}

    def find(self, file: str) -> Path | None:
        from huggingface_hub.errors import EntryNotFoundError

        if self.is_local:
            return self.folder / file if (self.folder / file).is_file() else None
        try:
            return _download(self.source, self.commit, file)
        except DlstmError as error:
            if isinstance(
                error.__cause__, EntryNotFoundError
            ):  # which the libraries take for an absent file too
                return None
            raise


def source_of(name: str | Path) -> tuple[str, str | None]:
    """A folder or a name, and any revision that follows it after an @."""
    if Path(name).is_dir():
        return str(name), None
    source, _, revision = str(name).partition("@")
    if revision and Path(source).is_dir():
        raise DlstmError(f"{source} is a folder, which has no revisions. Leave out the revision {revision}.")
    return source, revision or None


def snapshot_of(name: str | Path) -> Snapshot:
    source, revision = source_of(name)
    if Path(source).is_dir():
        return Snapshot(source, None, Path(source), is_local=True)
    cached = _cached(source, revision, CONFIG) or _cached(source, revision, MODULES)
    if cached and not _hub_serves(source, revision, cached.name):
        return Snapshot(source, cached.parent.name, cached.parent, is_local=True)
    anchor = MODULES if _hub_serves(source, revision, MODULES) else CONFIG
    folder = _download(source, revision, anchor).parent
    return Snapshot(source, folder.name, folder, is_local=False)


def read_config(name: str | Path) -> dict[str, Any]:
    return dict(read_json(_file(name, CONFIG)))


def fetch(name: str | Path) -> Files:
    """By a folder, a name, or NAME@REVISION. Once downloaded, a whole commit's files need no network."""
    return Files(*(_file(name, file) for file in (CONFIG, TOKENIZER, WEIGHTS)))


def copy_files(name: str, folder: Path) -> None:
    with atomic(folder) as partial:
        partial.mkdir()
        for file in fetch(name):
            shutil.copyfile(file, partial / file.name)


def _file(name: str | Path, file: str) -> Path:
    if Path(name).is_dir():
        if not Path(name, file).is_file():
            raise DlstmError(f"The transformer {name} has no {file}. Save it again with `save_pretrained`.")
        check_download(Path(name, file))  # the folder may be one of the cache
        return Path(name, file)
    from huggingface_hub.constants import HF_HUB_CACHE  # the rest of the library is slow to import

    source, revision = source_of(name)
    stored = Path(HF_HUB_CACHE, f"models--{source.replace('/', '--')}/snapshots/{revision}", file)
    if not stored.is_file():  # only a whole commit names a snapshot
        return _download(source, revision, file)
    check_download(stored)
    return stored


def _download(source: str, revision: str | None, file: str) -> Path:
    import huggingface_hub as hub
    from huggingface_hub.errors import GatedRepoError

    try:
        if file == WEIGHTS and not hub.try_to_load_from_cache(source, file, revision=revision):
            log.info("Downloading %s from Hugging Face. This happens once", source)
        path = Path(hub.hf_hub_download(source, file, revision=revision))
    except GatedRepoError as error:
        raise DlstmError(
            f"The transformer {source} is gated. Ask for access on its page at Hugging Face, and then log in "
            "with `hf auth login`, or set HF_TOKEN."
        ) from error
    except Exception as error:  # those of the library's HTTP client differ by version
        raise DlstmError(
            f"The transformer {source} could not be downloaded from Hugging Face: {str(error).strip()}\n"
            "Check its name and revision, and connect to the internet once. Or use it on another machine, and "
            "copy the folder ~/.cache/huggingface from there."
        ) from error
    check_download(path)
    return path


def _cached(source: str, revision: str | None, file: str) -> Path | None:
    import huggingface_hub as hub

    with suppress(ValueError):  # the download explains a name that is not valid
        if isinstance(found := hub.try_to_load_from_cache(source, file, revision=revision), str):
            return Path(found)
    return None


def _hub_serves(source: str, revision: str | None, file: str) -> bool:
    import huggingface_hub as hub

    try:
        hub.get_hf_file_metadata(hub.hf_hub_url(source, file, revision=revision), timeout=PATIENCE)
    except Exception:  # it is out of reach, is down, or wants a token
        return False
    return True


class CutWarning:
    """Says once for a model that it has missed the end of a text."""

    def __init__(self) -> None:
        self.is_given = False

    def check(self, pieces: int, longest: float) -> None:
        if pieces > longest and not self.is_given:
            self.is_given = True
            log.warning("A transformer reads %d pieces at most, so it misses the end of long texts", longest)


def label_columns(name: str | Path, classes: Mapping[int, str] | Mapping[str, str]) -> list[int]:
    """Where an NLI model puts each of LABELS. `classes` is the id2label of its config."""
    columns = {label.upper(): int(index) for index, label in classes.items()}
    if columns.keys() != set(LABELS):
        raise DlstmError(
            f"{name} has the classes {', '.join(columns)}. An NLI model has {', '.join(LABELS)}."
        )
    return [columns[label] for label in LABELS]

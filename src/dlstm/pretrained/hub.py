"""A transformer's files, from a folder or from Hugging Face, and what they say of it. This needs no torch."""

import logging
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from dlstm.support.errors import DlstmError
from dlstm.support.files import atomic
from dlstm.support.records import read_json
from dlstm.text.pairs import LABELS

CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"
MAX_PIECES = 512

log = logging.getLogger(__name__)


class Files(NamedTuple):
    config: Path
    tokenizer: Path
    weights: Path


def source_of(name: str | Path) -> tuple[str, str | None]:
    """A folder or a name, and any revision that follows it after an @."""
    if Path(name).is_dir():
        return str(name), None
    source, _, revision = str(name).partition("@")
    if revision and Path(source).is_dir():
        raise DlstmError(f"{source} is a folder, which has no revisions. Leave out the revision {revision}.")
    return source, revision or None


def find_file(name: str | Path, file: str) -> Path | None:
    try:
        return _file(name, file)
    except DlstmError:  # it is absent. If the model itself is, loading it says so
        return None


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
        return Path(name, file)
    import huggingface_hub as hub

    source, revision = source_of(name)
    try:
        if file == WEIGHTS and not hub.try_to_load_from_cache(source, file, revision=revision):
            log.info("Downloading %s from Hugging Face. This happens once", source)
        return Path(hub.hf_hub_download(source, file, revision=revision))
    except Exception as error:  # those of the library's HTTP client differ by version
        command = f"hf download {source} {CONFIG} {TOKENIZER} {WEIGHTS} --revision {revision or 'main'}"
        raise DlstmError(
            f"The transformer {name} could not be downloaded from Hugging Face: {str(error).strip()}\n"
            f"Check its name, and connect to the internet once. Or run `{command}` on another machine, and copy "
            "the folder ~/.cache/huggingface from there."
        ) from error


def warn_if_cut(is_cut: bool, longest: int) -> None:
    if is_cut:
        log.warning("A transformer reads %d pieces at most, so it misses the end of long texts", longest)


def label_columns(name: str | Path, classes: Mapping[int, str] | Mapping[str, str]) -> list[int]:
    """Where an NLI model puts each of LABELS. `classes` is the id2label of its config."""
    columns = {label.upper(): int(index) for index, label in classes.items()}
    if columns.keys() != set(LABELS):
        raise DlstmError(
            f"{name} has the classes {', '.join(columns)}. An NLI model has {', '.join(LABELS)}."
        )
    return [columns[label] for label in LABELS]

"""What a model folder may name or borrow. It is data from anyone, unless its user says otherwise."""

import importlib.machinery
import importlib.metadata
import json
import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dlstm.models.folder import MANIFEST, NAMES, SHIPPED, Manifest, TextSetup, damaged, read_manifest
from dlstm.pretrained.hub import ENCODER
from dlstm.support.errors import DlstmError

VARIABLE = "DLSTM_TRUST"
CODE_ENDINGS = (*importlib.machinery.all_suffixes(), "entry_points.txt")  # spaCy imports every plug-in
CACHED = re.compile("/files/md5/[0-9a-f]{2}/[0-9a-f]{30}$")
PLAIN_NAME = re.compile(r"[\w.+-]+")

# Stored folders borrow files by their checksums. These files of the package now hold the same in other bytes.
REPACKED = {
    # The sub-word table of `general`, whose tokenizer loads faster since 0.2.0.
    "f496ab387ce1871c72096b2fd292d8126e791b9d2769506f87e3f62ac0057b74": (
        "3e2be8741a0807ebe92c262c3b9bfab514bca6318d5c3e307eb5a78d688be740"
    ),
}
# Stored folders name these, whatever params.yaml names today. Add to the list, and never take one away.
RELEASED_TRANSFORMERS = (
    "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "cross-encoder/nli-MiniLM2-L6-H768@b95119ce93d3e065de6214e38cd4a97b0f2f2c6d",
)

SETTINGS = re.compile(rf"{ENCODER}/(.*config|special_tokens_map|.*\.index)\.json", re.IGNORECASE)
# transformers opens or downloads what these name. `save_pretrained` writes none of them.
NAMING_KEY = re.compile(r".*_files?|(?!_?name_or_path).*_path|vocab|merges|init_inputs|backbone")


class Trust:
    """The checks for one folder. The package's own, and one that the caller or the user vouches for, pass all."""

    def __init__(self, folder: Path, trusted: bool = False) -> None:
        self._folder = folder
        self._allowed = {_place(name) for name in os.environ.get(VARIABLE, "").split(os.pathsep) if name}
        is_shipped = folder in (SHIPPED / name for name in NAMES)
        self._is_complete = trusted or is_shipped or _place(str(folder)) in self._allowed

    def manifest(self, folder: Path) -> Manifest:
        """Of the folder, or of one that it builds on, unless that holds a link or code."""
        if not self._is_complete:
            place, script = folder.resolve(), Path(*sys.argv[:1]).resolve()
            is_importable = not {place, place.parent}.isdisjoint(Path(entry).resolve() for entry in sys.path)
            for path in place.rglob("*"):
                if path.is_symlink() and not _is_in_dvcs_cache(path):
                    self.refuse(
                        f"{path} is a symbolic link. Copy the folder with its links followed (cp -rL)"
                    )
                if is_importable and path.name.endswith(CODE_ENDINGS) and path != script:
                    self.refuse(f"Python could import {path} from where it was started. Move that file away")
        return read_manifest(folder)

    def check_text(self, setup: TextSetup) -> None:
        """The name of a vector file or of a gensim download is only a record: the folder has the vectors."""
        parser = setup.parser
        if parser.backend == "spacy":
            self._check_spacy(parser.spacy_model)
        elif not PLAIN_NAME.fullmatch(parser.stanza_package):
            self.refuse(f"its Stanza package {parser.stanza_package!r} is a path. Export the model again")
        elif parser.stanza_dir:
            self._need(parser.stanza_dir, "a folder of Stanza's models, which are pickles")
        if setup.vectors.source == "spacy":
            self._check_spacy(setup.vectors.name)

    def check_pretrained(self, name: str) -> None:
        if any(map(os.path.exists, (name, name.partition("@")[0]))):  # such a folder wins over the download
            self._need(name, "a transformer on this machine")
        elif name not in RELEASED_TRANSFORMERS:
            self._need(name, "a download from Hugging Face")

    def check_code(self, file: str) -> None:
        if not self._is_complete:
            raise DlstmError(
                f"The model in {self._folder} has an encoder of its own, {file}, which is a program. If you trust its "
                f"author, add the folder to the environment variable {VARIABLE}: {VARIABLE}={self._folder}"
            )

    def refuse(self, problem: str) -> None:
        if not self._is_complete:
            raise DlstmError(
                f"The model in {self._folder} is refused: {problem}. Or, if you would run a program from its "
                f"author, add its folder to the environment variable {VARIABLE}."
            )

    def _check_spacy(self, name: str) -> None:
        """spaCy imports any installed package that it is given, and otherwise takes the name as a path."""
        if not _is_spacy_package(name):
            self._need(
                name,
                "which is not an installed spaCy model. `dlstm download` installs en_core_web_lg and, in a "
                "workflow's folder, the models that params.yaml names",
            )

    def _need(self, name: str, what: str) -> None:
        if not self._is_complete and _place(name) not in self._allowed:
            raise DlstmError(
                f"The model in {self._folder} names {name!r}, {what}. To use a folder or a download that you "
                f"trust, add it to the environment variable {VARIABLE}."
            )


def _is_in_dvcs_cache(link: Path) -> bool:
    """As under `cache.type = symlink`. There a file's name is its checksum, so a link reveals nothing new."""
    return link.is_file() and bool(CACHED.search(link.resolve().as_posix()))


def _place(name: str) -> str:
    """Equal for two spellings of one path."""
    try:
        return str(Path(name).expanduser().resolve())
    except (OSError, RuntimeError, ValueError):  # it is no path
        return name


def _is_spacy_package(name: str) -> bool:
    packages = importlib.metadata.distributions(name=name) if name.isidentifier() else ()
    return any(package.entry_points.select(group="spacy_models", name=name) for package in packages)


def check_encoder(folder: Path, manifest: Manifest, trust: Trust) -> None:
    if f"{ENCODER}/config.json" not in manifest.files:  # a missing folder would be sought on Hugging Face
        raise damaged(folder, f"{ENCODER}/config.json is missing")

    def check(settings: dict[str, Any]) -> dict[str, Any]:
        for key, value in settings.items():
            if NAMING_KEY.fullmatch(key) and value and isinstance(value, str | list):
                trust.refuse(f"{key} in {name} names {value!r:.80}. Export the model again")
        for shard in dict(settings.get("weight_map", {})).values():
            if f"{ENCODER}/{shard}" not in manifest.files:
                raise damaged(folder, f"{name} names {shard!r}, which is none of its files")
        return settings

    for name in filter(SETTINGS.fullmatch, manifest.files):
        try:
            json.loads((folder / name).read_bytes(), object_hook=check)
        except (ValueError, TypeError) as error:
            raise damaged(folder, f"{name} cannot be read: {error}") from error


def lending_folder(folder: Path, lender: str, checksums: Mapping[str, str], trust: Trust) -> Path:
    """The first that has these files: the model's own folder, the `lender` beside it, or the package's."""
    beside = folder.resolve().parent / lender
    for place in (folder, beside, SHIPPED / lender):
        if (place / MANIFEST).is_file():
            files = (Trust(place) if place.parent == SHIPPED else trust).manifest(place).files
            if all(files.get(name) in (own, REPACKED.get(own, own)) for name, own in checksums.items()):
                return place
    raise DlstmError(
        f"The model in {folder} needs the `{lender}` that it was made with. Copy that to {beside}."
    )


@contextmanager
def downloading() -> Iterator[None]:
    try:
        yield
    except DlstmError as error:
        raise DlstmError(f"{error}\nThe default model, `general`, needs no download.") from error

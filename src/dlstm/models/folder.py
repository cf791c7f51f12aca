"""A model folder: its manifest, the pairs that it has learned from, and how it is found, checked and saved.

Beside model.json and seen.safetensors, a folder has by its kind:

    dlstm        relatedness.safetensors, aligner/, and entailment/ or the paper's svm.safetensors. vectors/ is there
                 for vectors that are not spaCy's, and encoder.py for a user's encoder
    transformer  the same, with encoder/ and heads.safetensors in place of relatedness.safetensors
    general      network, lstm, table and dictionary.safetensors, and entailment/
    wordwise     wordwise.json, adapter and network.safetensors, and entailment/
"""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ValidationError, model_validator

from dlstm.pretrained.hub import ENCODER
from dlstm.support.arrays import Array, load_tensors, save_tensors
from dlstm.support.errors import DlstmError
from dlstm.support.records import read_json, sha256, write_json
from dlstm.text.pairs import Texts, pair_key
from dlstm.text.settings import ParserSettings, VectorSettings

# 2 added the kinds `general` and `accurate`. 3 added the kind `wordwise`, further features of the other two, the
# paper's SVM, and encoders beyond the first three. 4 added the NLI model of a `wordwise`, which 3 would overlook.
# 5 added a variant's mask, which 4 would overlook.
FORMAT_VERSION = 5
MANIFEST = "model.json"
ALIGNER, HEAD = "aligner", "entailment"
# What loading may read. Other files, such as a user's notes or the hidden ones of macOS, are left alone.
PARTS = re.compile(
    rf"({ALIGNER}|{ENCODER}|{HEAD}|vectors)(/[^./][^/]*)+|[^./][^/]*\.safetensors|(accurate|wordwise)\.json|encoder\.py",
    re.IGNORECASE,
)
SVM, SEEN, ENCODER_CODE = "svm.safetensors", "seen.safetensors", "encoder.py"
HUB = "hf:"
CARD = "README.md"  # users may edit or delete it
SHIPPED = Path(__file__).parents[1] / "shipped"
NAMES = GENERAL, SICK, ACCURATE, WORDWISE, MULTILINGUAL = (
    "general",
    "sick",
    "accurate",
    "wordwise",
    "multilingual",
)
EXPLAINER = "explainer"  # beside those: the trees of the aligner that they share
PREPROCESSING = (
    "blanks collapsed; spaCy tokens; a word is looked up as written, then in lower case, then capitalised; "
    "unknown words are zero"
)

WEIGHTS = "relatedness.safetensors"

TEXT_SETUP = "text.json"
ENOUGH_PAIRS = 30


class TextSetup(BaseModel):
    """How a part of the model reads text."""

    parser: ParserSettings
    parser_version: str
    vectors: VectorSettings
    dimension: int
    preprocessing: str = PREPROCESSING  # for people to read
    tries_capitals: bool = True  # for a word that has no vector as it is, or in lower case

    @model_validator(mode="before")
    @classmethod
    def _from_an_earlier_release(cls, stored: Any) -> Any:
        """Those said it only in words."""
        if isinstance(stored, dict) and "preprocessing" in stored:
            return {"tries_capitals": "capitalised" in str(stored["preprocessing"]), **stored}
        return stored


class Manifest(BaseModel):
    """That of someone else's model is made up when it is loaded, and lists no files."""

    format_version: int = 3
    kind: str
    name: str
    corpus: str
    seed: int = 0
    alpha: float = 0.0
    encoder: str = "lstm"
    mask: Literal["dependency", "all", "random"] = "dependency"
    score_range: tuple[float, float]
    calibration: tuple[list[float], list[float]] = ([0, 1], [0, 1])
    text: TextSetup | None = None
    threshold: float | None = None  # for duplicates, where a user's pairs have set one
    test_scores: dict[str, float] = {}
    files: dict[str, str] = {}

    @property
    def unused(self) -> set[str]:
        """The fields that mean nothing for this model, and are not stored."""
        if self.text:
            return {"mask"} if self.mask == "dependency" else set()
        of_parsing = {"alpha", "encoder", "mask", "calibration", "text"}
        return (
            of_parsing
            if self.files
            else of_parsing | {"format_version", "kind", "seed", "threshold", "files"}
        )


def foreign_name(model: str | os.PathLike[str] | None) -> str | None:
    """Of a model for sentence-transformers: hf:NAME, or the whole path of its folder."""
    folder = Path(model or SHIPPED).expanduser()
    if not folder.is_dir():
        return str(model) if str(model).startswith(HUB) else None
    is_foreign = not (folder / MANIFEST).exists() and any(
        (folder / file).is_file() for file in ("modules.json", "config.json")
    )
    return str(folder.absolute()) if is_foreign else None


def locate(model: str | os.PathLike[str] | None) -> Path:
    """The folder of a model that is given by its folder or its name. An existing folder wins."""
    if model is None:
        return SHIPPED / GENERAL
    if (folder := Path(model).expanduser()).is_dir():
        if not (folder / MANIFEST).is_file():
            raise DlstmError(
                f"{folder} is not a model folder: it has no {MANIFEST}. A workflow writes one to models/export."
            )
        return folder.absolute()  # a copy of the model may load it again, from another working directory
    if str(model) in NAMES:
        return SHIPPED / model
    raise DlstmError(
        f"{model} is not a model folder, nor one of the names {', '.join(NAMES)}. "
        f"A workflow writes a folder to models/export. A model on Hugging Face is named {HUB}NAME."
    )


def write_manifest(folder: Path, manifest: Manifest) -> None:
    paths = sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and path not in (folder / MANIFEST, folder / CARD)
    )
    files = {path.relative_to(folder).as_posix(): sha256(path) for path in paths}
    manifest = manifest.model_copy(update={"files": files})
    content = manifest.model_dump(mode="json", exclude=manifest.unused)
    write_json(folder / MANIFEST, {**content, "checksum": _checksum(content)})


def read_manifest(folder: Path) -> Manifest:
    """The manifest, once it and every file that it lists are seen to be whole, and it lists every part."""
    try:
        content = read_json(folder / MANIFEST)
        if (version := content["format_version"]) > FORMAT_VERSION:
            raise DlstmError(
                f"The model in {folder} has format {version}, and this dlstm reads up to "
                f"{FORMAT_VERSION}. Upgrade dlstm."
            )
        if content.pop("checksum") != _checksum(content):
            raise ValueError("it does not match its checksum")
        manifest = Manifest.model_validate(content)
    except (OSError, ValueError, KeyError, TypeError, ValidationError) as error:
        raise damaged(folder, f"{MANIFEST} cannot be read: {error}") from error
    for name, expected in manifest.files.items():
        if (path := Path(name)).anchor or ".." in path.parts or path.as_posix() != name:
            raise damaged(folder, f"{MANIFEST} lists {name}, which is not a plain path inside the folder")
        if not (folder / name).is_file():
            raise damaged(folder, f"{name} is missing")
        if sha256(folder / name) != expected:
            raise damaged(folder, f"{name} does not match its checksum")
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if PARTS.fullmatch(name) and name not in manifest.files and not path.is_dir():
            raise damaged(folder, f"{MANIFEST} does not list {name}")
    return manifest


@contextmanager
def unchanged(folder: Path, manifest: Manifest) -> Iterator[None]:
    """Around the reading of a model's parts, which an export at the same time would mix with its own."""
    try:
        yield
    finally:
        if (
            not (folder / MANIFEST).is_file()
            or read_json(folder / MANIFEST).get("files", {}) != manifest.files
        ):
            raise DlstmError(f"The model in {folder} changed while it was being loaded. Load it again.")


def _checksum(content: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def damaged(folder: Path, problem: str) -> DlstmError:
    return DlstmError(f"The model in {folder} is damaged: {problem}. Copy or export it again.")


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

"""What loading a model reads, for the params that name one. The package's own models are in the scripts' keys."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from dlstm.lab import paths
from dlstm.lab.keys.links import Origin, parser_origin
from dlstm.lab.keys.writing import Keys
from dlstm.models.folder import ENCODER_CODE, HUB, MANIFEST, NAMES, SHIPPED, Manifest
from dlstm.pretrained.hub import snapshot_of
from dlstm.support.errors import DlstmError
from dlstm.support.records import read_json

COMMIT = re.compile("@[0-9a-f]{40}$")


def peers_origin(peers: Iterable[str], keys: Keys) -> Origin:
    return tuple(part for peer in peers for part in _peer(peer, keys))


def transformers_origin(*names: str) -> Origin:
    return tuple(part for name in names for part in _transformer(name))


def _peer(name: str, keys: Keys) -> Iterator[Path | str]:
    """One that cannot be loaded is left for the stage that loads it to report."""
    if name.startswith(HUB):
        if not COMMIT.search(name := name.removeprefix(HUB)):
            with suppress(DlstmError):
                snapshot_of(name)  # notes the latest commit, which is the one that the stage would load
        yield from _transformer(name)
    elif (folder := Path(name).expanduser()).is_dir():
        yield folder
        yield from _named_in(folder, keys)
    elif name in NAMES:
        yield from _named_in(SHIPPED / name, keys)


def _named_in(folder: Path, keys: Keys) -> Iterator[Path | str]:
    """The parser, the code and the transformers of one of our models. What it borrows, it pins by checksums."""
    try:
        manifest = Manifest.model_validate(read_json(folder / MANIFEST))
        setups = [read_json(folder / file) for file in manifest.files if re.fullmatch(r"\w+\.json", file)]
    except (OSError, ValueError):
        return
    if manifest.text:
        yield from parser_origin(manifest.text.parser)
    if manifest.kind == "dlstm":
        files = (folder / ENCODER_CODE, paths.ENCODERS / f"{manifest.encoder}.py")
        yield from (keys.text(file, is_encoder=True) for file in files if file.is_file())
    for name in (setup.get(role) for setup in setups for role in ("encoder", "nli")):
        yield from _transformer(name) if isinstance(name, str) else ()


def _transformer(name: str) -> Iterator[Path]:
    """Its folder. For a branch or a tag on Hugging Face, the file in which the cache notes its commit."""
    source, _, revision = name.partition("@")
    if (folder := Path(name).expanduser()).is_dir():
        yield folder
    elif not COMMIT.search(name):
        from huggingface_hub.constants import HF_HUB_CACHE

        note = Path(HF_HUB_CACHE, f"models/{source}".replace("/", "--"), "refs", revision or "main")
        if note.is_file():
            yield note

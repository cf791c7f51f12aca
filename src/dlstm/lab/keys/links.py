"""Bring what lies outside the DAG to fixed paths, since dvc.yaml can name no others."""

import importlib.metadata
import itertools
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from packaging.utils import canonicalize_name

from dlstm.lab import paths
from dlstm.lab.keys.places import link_to, listing
from dlstm.lab.keys.writing import Keys, installed_version
from dlstm.support.errors import DlstmError
from dlstm.support.files import remove, write_text
from dlstm.support.records import key_versions
from dlstm.text.settings import ParserSettings, VectorSettings

# Words that pin a download or a package, and files or folders that count by their checksums.
Parts = tuple[str | Path, ...]
Origin = Path | list[Path] | Parts  # the first two are files that a stage reads through their links


def parser_origin(settings: ParserSettings) -> Parts:
    if settings.backend == "spacy":
        return _spacy_origin(settings.spacy_model)
    from stanza.resources.common import DEFAULT_MODEL_DIR

    index = Path(settings.stanza_dir or DEFAULT_MODEL_DIR).expanduser() / "resources.json"
    return (index if index.is_file() else "absent",)  # it has each model's checksum


def vector_origin(settings: VectorSettings) -> Origin:
    if settings.source == "spacy":
        return _spacy_origin(settings.name)
    if settings.source == "gensim":
        return (settings.name,)  # gensim ties a name to a checksum
    file = Path(settings.name).expanduser()
    return file.parent if file.parent.is_file() else file  # archive.zip/member


def _spacy_origin(model: str) -> Parts:
    """A missing model is left for the stage that loads it to report."""
    if version := installed_version(model):
        return (f"{model}=={version}",)
    return (Path(model) if Path(model, "meta.json").is_file() else "absent",)


def link_sources(origins: Mapping[str, Origin], keys: Keys) -> None:
    """Under each param's key, a link to its file or the text that pins it."""
    paths.SOURCES.mkdir(parents=True, exist_ok=True)
    for key, origin in origins.items():
        remove(place := paths.SOURCES / key)
        if isinstance(origin, Path):
            _link(key, place, origin)
        elif isinstance(origin, list):
            place.mkdir()
            for number, file in enumerate(origin):
                _link(key, place / str(number), file)
        else:
            lines = (
                line for part in origin for line in (listing(part) if isinstance(part, Path) else [part])
            )
            write_text(place, ("\n".join(lines) or "none") + "\n")
            keys.places.update(part for part in origin if isinstance(part, Path))
            keys.packages.update(key_versions(place))


def link_environment(packages: Iterable[str]) -> None:
    """Make a link to its own folder whose way leads through the folder that records each package's version.

    An upgrade changes no file of the project, but it renames that folder. The link then leads nowhere,
    and DVC runs the keys again. Unlike `always_changed`, this leaves `dvc status` clean until then.
    """
    records = sorted(filter(None, map(_record_folder, packages)))
    write_text(paths.ENVIRONMENT / "intact", "")
    stops = [*records, paths.ENVIRONMENT.resolve()]
    steps = (os.path.relpath(stop, before) for before, stop in itertools.pairwise(stops))
    remove(link := paths.ENVIRONMENT / "link")
    link.symlink_to(Path(stops[0], *steps))


def _record_folder(package: str) -> Path | None:
    if not (found := next(iter(importlib.metadata.distributions(name=package)), None)):
        return None
    site, name = Path(str(found.locate_file(""))), canonicalize_name(package)
    records = site.glob("*.*-info")
    return next(
        (entry.resolve() for entry in records if canonicalize_name(entry.name.partition("-")[0]) == name),
        None,
    )


def files_origin(files: Sequence[str]) -> Origin:
    return list(map(Path, files)) if len(files) > 1 else Path(files[0]) if files else ()


def _link(key: str, place: Path, file: Path) -> None:
    if not file.is_file() or file.absolute().is_relative_to("/dev/fd") or file.match("/dev/std*"):
        raise DlstmError(
            f"{key} in params.yaml names {file}, which is not a file on disk, so a change to it could not be "
            "noticed. Save it as a file, and name that."
        )
    link_to(place, file)

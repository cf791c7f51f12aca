"""Files and folders that count by their content, and the links through which DVC sees them change."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from dlstm.lab import paths
from dlstm.support.errors import DlstmError
from dlstm.support.files import remove, write_text
from dlstm.support.records import sha256

# The stage `keys` depends on these, so they need no link.
DECLARED = (paths.SOURCE, paths.SCRIPTS)


def contents(place: Path) -> Iterator[Path]:
    """The place, and all that lies in it, also behind links. Not what Git, Python and editors leave there."""
    yield place
    if place.is_dir() and not any(place.samefile(above) for above in place.parents if place.is_symlink()):
        for entry in sorted(place.iterdir()):
            if not entry.name.startswith(".") and entry.name != "__pycache__":
                yield from contents(entry)


def listing(place: Path) -> list[str]:
    """A checksum for each file. It does not say where the place is, so a move changes nothing."""
    return [f"{sha256(file)} {file.relative_to(place)}" for file in contents(place) if file.is_file()]


def named_by(texts: Iterable[str], folders: Iterable[Path] = ()) -> set[Path]:
    """The files that these texts name from the workflow's folder, and the files and folders in `folders`."""
    names = [text for text in texts if re.search(r"\w", text)]
    found = {path for name in names if os.path.isfile(path := os.path.expanduser(name))}  # noqa: PTH111, PTH113
    within = (os.path.normpath(folder / name) for folder in folders for name in names if name[0] != "/")
    found.update(filter(os.path.exists, within))  # pathlib would raise on a long text
    return {Path(os.path.relpath(path)) for path in found if not path.startswith(("/proc/", "/sys/"))}


def watch(places: Iterable[Path]) -> None:
    """Make each place an output of `keys`, so that DVC runs that stage again once a file in it changes or is added.

    DVC follows a link to a folder only if the output itself is that link. So dvc.yaml lists a number of them.
    """
    named = {Path(os.path.relpath(place)) for place in places}
    wanted = {place for place in named if not any(above in {*named, *DECLARED} for above in place.parents)}
    wanted |= {entry for place in named for entry in contents(place) if entry.is_symlink() and entry.is_dir()}
    links = [*dict.fromkeys(re.findall(rf"{paths.WATCHED}/\w+", Path("dvc.yaml").read_text()))]
    if len(wanted) > len(links):
        raise DlstmError(
            f"The stages read {len(wanted)} files and folders outside {paths.SOURCE}, and dvc.yaml has room to "
            f"watch {len(links)}. Add outputs to its stage `keys`, up to: "
            f"{paths.WATCHED}/{len(wanted)}: {{cache: false, persist: true}}"
        )
    remove(paths.WATCHED)
    paths.WATCHED.mkdir(parents=True)
    for link, place in zip(links, sorted(wanted), strict=False):
        link_to(Path(link), place)
    for link in links[len(wanted) :]:
        write_text(Path(link), "none\n")


def link_to(link: Path, target: Path) -> None:
    """A target within the workflow's folder gives a link that survives moving that folder."""
    link.symlink_to(Path(os.path.relpath(Path.cwd(), link.parent.resolve()), target))

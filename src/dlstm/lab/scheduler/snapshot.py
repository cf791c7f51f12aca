"""What the files looked like when a run left nothing to do. While they look the same, DVC need not be asked."""

import sys
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from dlstm.lab.scheduler.ticket import Stamps, stamps
from dlstm.lab.scheduler.writers import STATE
from dlstm.support.records import read_json, write_json

FILE = STATE / "snapshot.json"


@dataclass
class Snapshot:
    """It is taken before the stages are checked, and then follows only what the run itself writes."""

    targets: list[str]
    places: list[str]  # all that the targets' stages read and write, and the files that define them
    cache: str
    files: Stamps
    packages: Stamps
    objects: Stamps

    @classmethod
    def take(cls, targets: list[str], places: Iterable[str], cache: str) -> "Snapshot":
        places = sorted(set(places))
        packages = (
            folder for folder in map(Path, sys.path) if not Path.cwd().is_relative_to(folder.absolute())
        )
        return cls(
            targets, places, cache, _file_stamps(places), _folder_stamps(packages), _cache_stamps(cache)
        )

    def follow(self, written: list[str]) -> None:
        inside = tuple(f"{place}/" for place in written)
        kept = {file: stamp for file, stamp in self.files.items() if not f"{file}/".startswith(inside)}
        self.files = kept | _file_stamps(written)

    def save(self) -> None:
        self.objects = _cache_stamps(self.cache)
        write_json(FILE, asdict(self))


def is_unchanged(targets: list[str]) -> bool:
    try:
        then = Snapshot(**read_json(FILE))
        return then == Snapshot.take(targets, then.places, then.cache)
    except (OSError, ValueError, TypeError):  # there is none, or a file went while it was looked at
        return False


def _file_stamps(places: Iterable[str]) -> Stamps:
    """Less the .gitignore files, which DVC writes beside the outputs."""
    return {file: stamp for file, stamp in stamps(places).items() if not file.endswith("/.gitignore")}


def _cache_stamps(cache: str) -> Stamps:
    return _folder_stamps(Path(cache).glob("*"))


def _folder_stamps(folders: Iterable[Path]) -> Stamps:
    """A folder's own time changes when an entry comes or goes, such as a package or an object of the cache."""
    return {str(folder): [folder.stat().st_ctime_ns] for folder in folders if folder.exists()}

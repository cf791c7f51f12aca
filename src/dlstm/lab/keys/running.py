"""Check that a stage runs the code and the packages that its key names. Its outputs are recorded under that key."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dlstm.lab import paths
from dlstm.lab.keys.places import contents
from dlstm.lab.keys.writing import Keys, encoder_files, installed_version, key_path, names_in
from dlstm.lab.params import load_params
from dlstm.support.errors import DlstmError
from dlstm.support.records import key_versions, sha256

RENEW = "dvc repro --force --single-item keys"
CLOCK_LEEWAY = 5  # seconds, between the hosts that wrote a key and a source file


@contextmanager
def true_to_its_key(script: Path) -> Iterator[None]:
    """Around the import of a script and its run."""
    if not script.is_relative_to(paths.SCRIPTS) or not (key := key_path(script)).is_file():
        yield
        return
    imported, written = dict(_module_files()).keys(), key.stat().st_ctime
    before = {file.absolute(): (file.stat().st_ctime, sha256(file)) for file in _code()}
    yield
    modules = {name: Path(file).absolute() for name, file in _module_files()}
    for file in before.keys() & set(modules.values()):
        changed_at, checksum = before[file]
        # The file is not what it was at every moment since the key, so nothing says which text was imported.
        if file.stat().st_ctime != changed_at and (changed_at > written or sha256(file) == checksum):
            raise _changed(key)
    encoders = [file for name, file in encoder_files().items() if f"dlstm.siamese.encoders.{name}" in modules]
    for file in (script, *encoders):
        if key_path(file).is_file():
            _refuse_other_key(file)
    _refuse_unknown_modules({name: modules[name] for name in modules.keys() - imported}, key)


def _code() -> list[Path]:
    places = (paths.SOURCE, paths.SCRIPTS, *map(Path.resolve, paths.WATCHED.glob("*")))
    files = (file for place in places for file in contents(place) if file.suffix == ".py")
    return [file for file in files if file.is_file()]


def _module_files() -> Iterator[tuple[str, str]]:
    """By their own names: multiprocessing, for one, lists a module under a second."""
    for module in list(sys.modules.values()):
        # Not `getattr`, at which a lazy module would import more.
        specification = getattr(module, "__dict__", {}).get("__spec__")
        if specification and specification.has_location:
            yield specification.name, specification.origin


def _refuse_other_key(file: Path) -> None:
    """After an edit in mid-run, or on a node with other packages."""
    key = key_path(file)
    for package, version in key_versions(key).items():
        if (installed := installed_version(package)) not in (version, None):
            raise DlstmError(
                f"{package} {installed} is installed, and {key} says {version}. Install that version, or "
                f"renew the keys with: {RENEW}"
            )
    # Reading the source takes longer than many a stage, so first look at its times.
    places = [paths.LAUNCHER, paths.SOURCE, paths.SCRIPTS, *[paths.PARAMS] * (file.parent == paths.ENCODERS)]
    places += filter(Path.is_symlink, paths.WATCHED.glob("*"))
    times = (entry.stat().st_ctime for place in places for entry in contents(place) if entry.is_file())
    if max(times) >= key.stat().st_mtime - CLOCK_LEEWAY and key.read_text() != Keys(load_params()).text(file):
        raise _changed(key)


def _refuse_unknown_modules(modules: dict[str, Path], key: Path) -> None:
    """Of the user's own. A name that is computed cannot be followed without running the code."""
    keys = filter(Path.is_file, [key, *paths.ENCODER_KEYS.glob("*"), paths.SOURCES / "peers"])
    known = {name for key in keys for name in names_in(key.read_text())}
    absent = {name for name, version in key_versions(key).items() if version == "absent"}
    for name, file in sorted(modules.items()):
        is_own = file.is_relative_to(Path.cwd()) or name in absent
        is_installed = any(part.endswith("-packages") for part in file.parts) or file.is_relative_to(
            sys.prefix
        )
        is_known = (
            name.partition(".")[0] in ("dlstm", "stage_script") or {name, os.path.relpath(file)} & known
        )
        if (
            is_own
            and not is_installed
            and not is_known
            and name.partition(".")[0] not in sys.stdlib_module_names
        ):
            raise DlstmError(
                f"This stage imported {os.path.relpath(file)} in a way that {key} cannot follow, so an edit to it "
                f"would go unnoticed. Keep it in {paths.SOURCE}/, and name it in an `import` statement."
            )


def _changed(key: Path) -> DlstmError:
    return DlstmError(f"The code of this stage changed after {key} was written. Run the workflow again.")

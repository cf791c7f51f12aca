"""A key for each stage script: the code that it runs, and the versions of the libraries that it uses.

Stages depend on their keys and on no source, so DVC stops wherever a key comes out unchanged.
"""

import functools
import hashlib
import importlib.metadata
from collections.abc import Iterable
from pathlib import Path

from dlstm.support import paths
from dlstm.support.errors import DlstmError
from dlstm.support.files import atomic, write_text
from dlstm.support.source import Source

# What computes on a library's behalf, though our code does not import it.
COMPANIONS = {
    "numba": ["llvmlite"],
    "pandas": ["pyarrow"],
    "scikit-learn": ["scipy"],
    "spacy": ["blis", "thinc"],
    "stanza": ["torch"],
    "transformers": ["tokenizers"],
}
OPT_IN = {"transformers"}  # a plain run must give the same keys with and without it
PACKAGE_NAMES = {"ruamel": "ruamel.yaml", "sklearn": "scikit-learn"}  # spares the slow search for these
RENEW = "dvc repro --force --single-item keys"


def write_keys() -> set[str]:
    """Returns the packages that the keys name."""
    source, packages = Source(paths.SOURCE), set[str]()
    with atomic(paths.KEYS) as folder:
        for script in sorted(set(paths.SCRIPTS.rglob("*.py")) - {paths.SCRIPTS / "keys.py"}):
            write_text(file := folder / paths.key(script).relative_to(paths.KEYS), _key(script, source))
            packages.update(key_versions(file))
    return packages


def refuse_if_key_is_stale(script: Path) -> None:
    """After an edit in mid-run, or on a node with other packages, outputs would be recorded under a false key."""
    if not script.is_relative_to(paths.SCRIPTS) or not (key := paths.key(script)).is_file():
        return
    for package, version in key_versions(key).items():
        if (installed := installed_version(package)) not in (version, None):
            raise DlstmError(
                f"{package} {installed} is installed, and {key} says {version}. Install that version, or "
                f"renew the keys with: {RENEW}"
            )
    # Reading the source takes longer than many a stage, so first look at its times.
    files = [script, paths.LAUNCHER, *paths.SOURCE.rglob("*.py")]
    is_touched = max(file.stat().st_ctime for file in files) >= key.stat().st_mtime - 5
    if is_touched and key.read_text() != _key(script, Source(paths.SOURCE)):
        raise DlstmError(f"The code of this stage changed after {key} was written. Run the workflow again.")


@functools.cache
def installed_version(package: str) -> str | None:
    """Without its local part, so that torch's CPU and CUDA builds agree."""
    try:
        return importlib.metadata.version(package).partition("+")[0]
    except importlib.metadata.PackageNotFoundError:
        return None


def key_versions(key: Path) -> dict[str, str]:
    lines = key.read_text().splitlines()
    return {name: version for name, _, version in (line.partition("==") for line in lines) if version}


def recorded_versions(folders: Iterable[Path]) -> dict[str, str]:
    """The versions in these folders of keys, which agree, since one stage writes them all."""
    keys = (key for folder in folders for key in folder.glob("*.txt"))
    return dict(sorted(item for key in keys for item in key_versions(key).items()))


def _key(script: Path, source: Source) -> str:
    commands = [line for line in paths.LAUNCHER.read_text().splitlines() if line.strip()[:1] not in ("", "#")]
    closure, pins = source.closure(script), key_versions(paths.PINS)
    packages = {package for library in closure.libraries for package in _packages(library)}
    if script.parent.name != paths.EXTENSIONS.name:
        packages -= OPT_IN
    lines = [
        f"{hashlib.sha256(repr(commands).encode()).hexdigest()[:16]} {paths.LAUNCHER}",
        *(f"{digest} {name}" for name, digest in closure.hashes.items()),
        *(f"{name}=={installed_version(name) or pins.get(name, 'absent')}" for name in sorted(packages)),
    ]
    return "\n".join(lines) + "\n"


@functools.cache
def _packages(library: str) -> list[str]:
    package = PACKAGE_NAMES.get(library, library)
    if package in OPT_IN or installed_version(package):
        return [package, *COMPANIONS.get(package, [])]
    return importlib.metadata.packages_distributions().get(library, [library])

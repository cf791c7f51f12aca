"""A key for each stage script: the code that it runs, and the versions of the libraries that it uses.

Stages depend on their keys and on no source, so DVC stops wherever a key comes out unchanged.
"""

import hashlib
import importlib.metadata
import re
from collections.abc import Iterable
from pathlib import Path

from dlstm.scheduling.source import Source
from dlstm.support import paths
from dlstm.support.files import atomic, write_text
from dlstm.support.stage import installed_version, key_versions

PACKAGE_NAMES = {"ruamel": "ruamel.yaml", "sklearn": "scikit-learn"}  # where not the imported name
# What computes on a library's behalf, though our code does not import it.
COMPANIONS = {
    "numba": ["llvmlite"],
    "pandas": ["pyarrow"],
    "scikit-learn": ["scipy"],
    "spacy": ["blis", "thinc"],
    "stanza": ["torch"],
    "transformers": ["tokenizers"],
}
# A plain run must give the same keys with and without these.
OPT_IN = {"tokenizers", "transformers"}


def write_keys() -> set[str]:
    """Returns the packages that the keys name."""
    source, used = Source(paths.SOURCE), set()
    commands = [line for line in paths.LAUNCHER.read_text().splitlines() if line.strip()[:1] not in ("", "#")]
    launcher = hashlib.sha256("\n".join(commands).encode()).hexdigest()[:16]
    pins = key_versions(paths.PINS)
    versions: dict[str, str] = {}
    with atomic(paths.KEYS) as folder:
        for script in sorted(set(paths.SCRIPTS.rglob("*.py")) - {paths.SCRIPTS / "keys.py"}):
            closure = source.closure(script)
            packages = _packages(closure.libraries)
            if script.parent.name != paths.EXTENSIONS.name:
                packages -= OPT_IN
            for package in packages - versions.keys():
                versions[package] = installed_version(package) or pins.get(package, "absent")
            lines = [
                *(
                    f"{digest} {name}"
                    for name, digest in {paths.LAUNCHER: launcher, **closure.hashes}.items()
                ),
                *(f"{package}=={versions[package]}" for package in sorted(packages)),
            ]
            write_text(folder / paths.key(script).relative_to(paths.KEYS), "\n".join(lines) + "\n")
            used |= packages
    return used


def recorded_versions(folders: Iterable[Path]) -> dict[str, str]:
    """The versions in these folders of keys, which agree, since one stage writes them all."""
    keys = (key for folder in folders for key in folder.glob("*.txt"))
    return dict(sorted(item for key in keys for item in key_versions(key).items()))


def _packages(libraries: set[str]) -> set[str]:
    packages = set()
    for library in libraries:
        package = PACKAGE_NAMES.get(library, library)
        if package in OPT_IN or installed_version(package):
            packages |= {package, *COMPANIONS.get(package, [])}
        else:  # slow, since it reads every package's list of files
            owners = importlib.metadata.packages_distributions().get(library, [library])
            packages |= {re.sub("_", "-", owner.lower()) for owner in owners}
    return packages

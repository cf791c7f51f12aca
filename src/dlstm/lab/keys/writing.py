"""A key for each stage script and each encoder: the code that it can run, and the versions that it runs on.

Stages depend on their keys and on no source, so DVC stops wherever a key comes out unchanged.
"""

import functools
import importlib.metadata
import logging
import sys
from pathlib import Path

from dlstm.lab import paths
from dlstm.lab.keys.source import Source, digest
from dlstm.lab.params import Params
from dlstm.support.errors import DlstmError
from dlstm.support.files import atomic
from dlstm.support.records import key_versions

# They write files safely, choose where to compute, word messages, and check params. None may change a result.
IGNORED = ("dlstm.support.files", "dlstm.support.device", "dlstm.support.messages", "pydantic")
# What computes on a library's behalf, though our code does not import it.
COMPANIONS = {
    "matplotlib": ["fonttools", "kiwisolver", "pillow"],
    "numba": ["llvmlite"],
    "pandas": ["pyarrow"],
    "scikit-learn": ["scipy"],
    "spacy": ["blis", "thinc"],
    "stanza": ["torch"],
    "transformers": ["tokenizers"],
}
OPT_IN = {"transformers"}  # a plain run must give the same keys with and without it
# These spare the slow search for the package of an import.
PACKAGE_NAMES = {
    "ruamel": "ruamel.yaml",
    "sentence_transformers": "sentence-transformers",
    "sklearn": "scikit-learn",
    "yaml": "pyyaml",
}
# The D-LSTM in torch. It counts in the key of each encoder that needs it, and in no script's.
IN_TORCH = {
    "dlstm.siamese.checkpoint": ["dlstm.siamese.encoders"],
    "dlstm.siamese.scoring": ["dlstm.siamese.network"],
    "dlstm.siamese.training": ["dlstm.siamese.torch_trainer"],
}
IN_THE_KERNEL = "The kernel computes this encoder, and is in the scripts' keys."
PYTHON = "python"
RENEW = "dvc repro --force --single-item keys"
CHANGED = "Changed since the last keys: "

log = logging.getLogger(__name__)


def write_keys(params: Params) -> set[str]:
    """Returns the packages that the keys name."""
    files = [script for script in paths.SCRIPTS.rglob("*.py") if script != paths.SCRIPTS / "keys.py"]
    files += encoder_files().values()
    source, packages, changed = _source(params), set[str](), set[str]()
    with atomic(paths.KEYS) as folder:
        for file in files:
            key = folder / _key_path(file).relative_to(paths.KEYS)
            key.parent.mkdir(parents=True, exist_ok=True)
            key.write_text(_key(file, source, params))
            packages.update(key_versions(key))
            if (last := _key_path(file)).is_file():
                changed |= _differences(last.read_text(), key.read_text())
    if changed:
        log.info("%s%s", CHANGED, ", ".join(sorted(changed)))
    return packages - {PYTHON}


def _differences(old: str, new: str) -> set[str]:
    """The modules, scripts and packages that two keys disagree on. A line is `HASH NAME` or `NAME==VERSION`."""
    lines = {*old.splitlines()} ^ {*new.splitlines()}
    return {line.split()[-1].partition("==")[0] for line in lines - {IN_THE_KERNEL, ""}}


def encoder_files() -> dict[str, Path]:
    return {file.stem: file for file in sorted(paths.ENCODERS.glob("[!_.]*.py"))}


def refuse_if_key_is_stale(script: Path, params: Params) -> None:
    """After an edit in mid-run, or on a node with other packages, outputs would be recorded under a false key."""
    encoders = (
        file for name, file in encoder_files().items() if f"dlstm.siamese.encoders.{name}" in sys.modules
    )
    for file in (script, *encoders):
        if not (key := _key_path(file)).is_file():
            continue
        for package, version in key_versions(key).items():
            if (installed := installed_version(package)) not in (version, None):
                raise DlstmError(
                    f"{package} {installed} is installed, and {key} says {version}. Install that version, or "
                    f"renew the keys with: {RENEW}"
                )
        # Reading the source takes longer than many a stage, so first look at its times.
        sources = [script, paths.LAUNCHER, *paths.SOURCE.rglob("*.py"), *[paths.PARAMS] * (file != script)]
        is_touched = max(source.stat().st_ctime for source in sources) >= key.stat().st_mtime - 5
        if is_touched and key.read_text() != _key(file, _source(params), params):
            raise DlstmError(
                f"The code of this stage changed after {key} was written. Run the workflow again."
            )


@functools.cache
def installed_version(package: str) -> str | None:
    """Without its local part, so that torch's CPU and CUDA builds agree. Python's is without its patch level."""
    if package == PYTHON:
        return f"{sys.version_info.major}.{sys.version_info.minor}"
    try:
        return importlib.metadata.version(package).partition("+")[0]
    except importlib.metadata.PackageNotFoundError:
        return None


def _source(params: Params) -> Source:
    vectors = (params.embeddings, params.ists.align_vectors, params.ists.joint_vectors)
    idle = dict(IN_TORCH)
    if params.parse.backend != "stanza":
        idle["dlstm.text.parsers"] = ["stanza"]
    if all(settings.source != "gensim" for settings in vectors):
        idle["dlstm.text.vectors"] = ["gensim", "filelock"]
    if params.device != "cuda":
        idle["dlstm.alignment.joint.model"] = ["dlstm.alignment.joint.torch_backend"]
    if not params.peers:
        idle["dlstm.models.engine"] = ["dlstm.models.foreign"]
    return Source(paths.SOURCE, IGNORED, idle)


def _key_path(file: Path) -> Path:
    return paths.ENCODER_KEYS / f"{file.stem}.txt" if file.parent == paths.ENCODERS else paths.key(file)


def _key(file: Path, source: Source, params: Params) -> str:
    is_encoder = file.parent == paths.ENCODERS
    if is_encoder and file.stem == "lstm" and params.device != "cuda":
        return IN_THE_KERNEL + "\n"
    closure = source.closure(file, [name for names in IN_TORCH.values() for name in names if is_encoder])
    commands = [line for line in paths.LAUNCHER.read_text().splitlines() if line.strip()[:1] not in ("", "#")]
    packages = {PYTHON, *(package for library in closure.libraries for package in _packages(library))}
    if file.parent.name not in paths.OPT_IN_SCRIPTS and "sentence-transformers" not in packages:
        packages -= OPT_IN
    lines = [
        f"{digest(commands)} {paths.LAUNCHER}",
        *(f"{hashed} {name}" for name, hashed in closure.hashes.items()),
        *(f"{name}=={installed_version(name) or _pinned(name)}" for name in sorted(packages)),
        *(
            [f"{digest(options)} settings"]
            if is_encoder and (options := params.encoders.get(file.stem))
            else []
        ),
    ]
    return "\n".join(lines) + "\n"


def _pinned(package: str) -> str:
    return key_versions(paths.PINS).get(package, "absent")


@functools.cache
def _packages(library: str) -> list[str]:
    package = PACKAGE_NAMES.get(library, library)
    if package in OPT_IN or installed_version(package):
        return [package, *COMPANIONS.get(package, [])]
    return importlib.metadata.packages_distributions().get(library, [library])

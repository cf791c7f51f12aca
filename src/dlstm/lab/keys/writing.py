"""A key for each stage script and each encoder: the code that it can run, and the versions that it runs on.

Stages depend on their keys and on no source, so DVC stops wherever a key comes out unchanged.
"""

import functools
import importlib.metadata
import logging
import sys
from collections.abc import Iterator
from pathlib import Path

from dlstm.lab import paths
from dlstm.lab.keys.places import listing, named_by
from dlstm.lab.keys.source import ENCODERS, Reference, Source, digest
from dlstm.lab.params import Params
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
OPT_IN = {"transformers"}  # where it is not installed, its pin stands in for its version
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
SHIPPED = Reference("dlstm.models.folder", "SHIPPED")
# The workflow's own files. A stage that reads one says so in dvc.yaml.
IN_THE_DAG = (paths.DATA, paths.MODELS, paths.RESULTS, paths.EXTENSIONS, paths.KEYS, paths.PARAMS)
PEERS_SCRIPT = paths.SCRIPTS / "models/peers.py"  # no other loads a model of another library
PYTHON = "python"
CHANGED = "Changed since the last keys: "

log = logging.getLogger(__name__)


class Keys:
    def __init__(self, params: Params) -> None:
        self._params, self._source = params, functools.cache(functools.partial(_source, params))
        self._digest = functools.cache(lambda place: digest(listing(place)))
        self.places: set[Path] = set()  # the user's code and files in the keys so far
        self.packages: set[str] = set()

    def write(self) -> None:
        files = [script for script in paths.SCRIPTS.rglob("*.py") if script != paths.SCRIPTS / "keys.py"]
        files += encoder_files().values()
        changed = set[str]()
        with atomic(paths.KEYS) as folder:
            for file in files:
                key = folder / key_path(file).relative_to(paths.KEYS)
                key.parent.mkdir(parents=True, exist_ok=True)
                key.write_text(text := self.text(file))
                self.packages.update(key_versions(key))
                if (last := key_path(file)).is_file():
                    changed |= names_in("\n".join({*last.read_text().split("\n")} ^ {*text.split("\n")}))
        if changed:
            log.info("%s%s", CHANGED, ", ".join(sorted(changed)))

    def text(self, file: Path, is_encoder: bool = False) -> str:
        """A line is `HASH NAME` or `NAME==VERSION`."""
        params, is_encoder = self._params, is_encoder or file.parent == paths.ENCODERS
        if is_encoder and file.stem == "lstm" and params.device == "cpu":
            return IN_THE_KERNEL + "\n"
        in_torch = [name for names in IN_TORCH.values() for name in names if is_encoder]
        loads_peers = file == PEERS_SCRIPT and bool(params.peers)
        closure = self._source(loads_peers).closure(file, in_torch, ENCODERS * is_encoder)
        if is_encoder:
            data = closure.data | self._named_in_settings(file.stem)
        else:
            data = {place for place in closure.data if not any(map(place.is_relative_to, IN_THE_DAG))}
        data |= {paths.SHIPPED} if SHIPPED in closure.references else set()
        self.places |= data | closure.code
        commands = [
            line for line in paths.LAUNCHER.read_text().splitlines() if line.strip()[:1] not in ("", "#")
        ]
        packages = {PYTHON, *(package for library in closure.libraries for package in _packages(library))}
        is_opted_in = file.parent.name in paths.OPT_IN_SCRIPTS or "sentence-transformers" in packages
        if not (is_opted_in or is_encoder or loads_peers or "transformer" in params.select.models):
            packages -= OPT_IN  # the code that loads any model imports it, but not for these models
        lines = [
            f"{digest(commands)} {paths.LAUNCHER}",
            *(f"{hashed} {name}" for name, hashed in closure.hashes.items()),
            *(f"{self._digest(place)} {place}" for place in sorted(data)),
            *(f"{name}=={installed_version(name) or _pinned(name)}" for name in sorted(packages)),
        ]
        if is_encoder and (options := params.encoders.get(file.stem)):
            lines.append(f"{digest(options)} settings")
        return "\n".join(lines) + "\n"

    def _named_in_settings(self, encoder: str) -> set[Path]:
        sections = [self._params.encoders, *(variant.encoders for variant in self._params.variants.values())]
        texts = [text for section in sections for _, text in texts_in(section.get(encoder))]
        return named_by(texts, [Path()])


def names_in(key: str) -> set[str]:
    """Its modules, files and packages."""
    lines = {*key.splitlines()} - {IN_THE_KERNEL, ""}
    return {line.split(maxsplit=1)[-1].partition("==")[0] for line in lines}


def texts_in(value: object, key: str = "") -> Iterator[tuple[str, str]]:
    """At any depth of the params, each with its dotted key."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from texts_in(inner, f"{key}.{name}".lstrip("."))
    elif isinstance(value, list):
        for item in value:
            yield from texts_in(item, key)
    elif isinstance(value, str):
        yield key, value


def encoder_files() -> dict[str, Path]:
    return {file.stem: file for file in sorted(paths.ENCODERS.glob("[!_.]*.py"))}


@functools.cache
def installed_version(package: str) -> str | None:
    """Without its local part, so that torch's CPU and CUDA builds agree. Python's is without its patch level."""
    if package == PYTHON:
        return f"{sys.version_info.major}.{sys.version_info.minor}"
    try:
        return importlib.metadata.version(package).partition("+")[0]
    except importlib.metadata.PackageNotFoundError:
        return None


def _source(params: Params, loads_peers: bool) -> Source:
    vectors = (params.embeddings, params.ists.align_vectors, params.ists.joint_vectors)
    idle = dict(IN_TORCH)
    if params.parse.backend != "stanza":
        idle["dlstm.text.parsers"] = ["stanza"]
    if all(settings.source != "gensim" for settings in vectors):
        idle["dlstm.text.vectors"] = ["gensim", "filelock"]
    if params.device == "cpu":  # with `auto`, a cluster job takes its GPU
        idle["dlstm.alignment.joint.model"] = ["dlstm.alignment.joint.torch_backend"]
    if not loads_peers:
        idle["dlstm.models.engine"] = ["dlstm.models.foreign"]
    return Source(paths.SOURCE, IGNORED, idle)


def key_path(file: Path) -> Path:
    return paths.ENCODER_KEYS / f"{file.stem}.txt" if file.parent == paths.ENCODERS else paths.key(file)


def _pinned(package: str) -> str:
    return key_versions(paths.PINS).get(package, "absent")


@functools.cache
def _packages(library: str) -> list[str]:
    package = PACKAGE_NAMES.get(library, library)
    if package in OPT_IN or installed_version(package):
        return [package, *COMPANIONS.get(package, [])]
    return importlib.metadata.packages_distributions().get(library, [library])

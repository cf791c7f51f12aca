"""Fetch parsers and vectors. spaCy's models go into the running Python."""

import importlib.util
import logging
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path

from dlstm.support.errors import DlstmError
from dlstm.support.files import atomic
from dlstm.support.params import DEFAULT_SPACY_MODEL, ParserSettings, VectorSettings
from dlstm.text.parsers import STANZA_PROCESSORS
from dlstm.text.vectors import vector_file

VERSION = "3.8.0"
RELEASES = "https://github.com/explosion/spacy-models/releases/download"

log = logging.getLogger(__name__)


def install_resources(parser: ParserSettings, vectors: Iterable[VectorSettings], stanza: bool) -> None:
    """Stanza's models only on request: its downloader needs the network even when it has them."""
    models = [DEFAULT_SPACY_MODEL]  # the shipped models read with it, whatever the settings
    if parser.backend == "spacy":
        models.append(parser.spacy_model)
    for settings in dict.fromkeys(vectors):
        if settings.source == "spacy":
            models.append(settings.name)
        elif settings.source == "gensim":
            log.info("%s is in %s", settings.name, vector_file(settings))
    for model in dict.fromkeys(models):
        install_spacy_model(model)
    if stanza:
        install_stanza_models(parser.stanza_package, parser.stanza_dir)


def install_spacy_model(model: str = DEFAULT_SPACY_MODEL) -> None:
    if Path(model, "meta.json").is_file() or (model.isidentifier() and importlib.util.find_spec(model)):
        log.info("%s is installed", model)
        return
    if not model.isidentifier():
        raise DlstmError(
            f"{model} in params.yaml is neither a spaCy model's folder, with a meta.json, nor a model's "
            f"name, such as {DEFAULT_SPACY_MODEL}. Correct it."
        )
    site_packages = Path(sysconfig.get_path("purelib"))
    wheel = f"{RELEASES}/{model}-{VERSION}/{model}-{VERSION}-py3-none-any.whl"
    try:
        for tool in filter(shutil.which, ("micromamba", "mamba", "conda")):
            log.info("Installing %s from conda-forge with %s", model, tool)
            if install_from_conda_forge(tool, site_packages, model):
                return
            log.warning("%s could not install it", tool)
        log.info("Installing %s from its makers' wheel", model)
        _install_wheel(wheel, site_packages, model)
    except (OSError, zipfile.BadZipFile, subprocess.CalledProcessError) as error:
        raise DlstmError(
            f"{model} could not be installed: {error}\nCheck its name and the network, or download {wheel} "
            f"elsewhere and unpack it with: {sys.executable} -m zipfile -e FILE {site_packages}"
        ) from error


def install_from_conda_forge(tool: str, site_packages: Path, model: str = DEFAULT_SPACY_MODEL) -> bool:
    """Unpack the package in a scratch environment and take the model from there."""
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch, "model")
        packages = [f"spacy-model-{model}={VERSION}"]
        if tool != "micromamba":
            packages.append("python")  # conda places a pure-Python package only beside a Python
        options = ["--yes", "--quiet", "--no-deps", "--override-channels", "--channel", "conda-forge"]
        failed = subprocess.run(
            [tool, "create", "--prefix", str(prefix), *options, *packages], stdout=sys.stderr
        ).returncode
        return not failed and _copy_model(prefix, site_packages, model)


def _install_wheel(url: str, site_packages: Path, model: str) -> None:
    if importlib.util.find_spec("pip"):  # it knows the user's proxy, and where the user may write
        subprocess.run(
            [sys.executable, "-m", "pip", "install", "--no-deps", url], stdout=sys.stderr, check=True
        )
        return
    import pooch

    # uv's environments have no pip. A model's wheel has no scripts, so to unpack it is to install it.
    with tempfile.TemporaryDirectory() as scratch:
        wheel = Path(scratch, "model.whl")
        pooch.HTTPDownloader()(url, str(wheel), None)
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(scratch)
        if not _copy_model(Path(scratch), site_packages, model):
            raise zipfile.BadZipFile("the wheel does not hold the model")


def _copy_model(unpacked: Path, site_packages: Path, model: str) -> bool:
    record = next(unpacked.rglob(f"{model}-{VERSION}.dist-info"), None)
    if record is None:
        return False
    for folder in (record, record.with_name(model)):  # the importable one last
        with atomic(site_packages / folder.name) as partial:
            shutil.copytree(folder, partial)
    return True


def install_stanza_models(package: str = "default", folder: str | None = None) -> None:
    import stanza

    location = {"model_dir": str(Path(folder).expanduser())} if folder else {}
    try:
        fetched = stanza.download("en", package=package, processors=",".join(STANZA_PROCESSORS), **location)
    except (OSError, ValueError) as error:
        raise DlstmError(
            f"Stanza's English package {package!r} could not be downloaded: {error}. Check the network, "
            "and parse.stanza_package and parse.stanza_dir in params.yaml."
        ) from error
    if missing := [name for name in STANZA_PROCESSORS if name not in dict(fetched)]:  # Stanza only warns
        raise DlstmError(
            f"Stanza's English package {package!r} has no model for {', '.join(missing)}. Set "
            "parse.stanza_package in params.yaml to one that has, such as default."
        )
